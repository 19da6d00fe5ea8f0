"""Keeps what a local web app is sent off the disk, and other sites' pages out of it."""

import io
from typing import IO, Any

from flask import Flask, Request, Response, abort, request
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

# Holds a long novel, or a mail with its attachments.
MAX_BYTES = 5_000_000
TOO_LARGE = f"A request can hold up to {MAX_BYTES // 10**6} MB. Send less at a time."

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; connect-src 'self'; form-action 'self'; frame-ancestors 'none'; "
    "base-uri 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class _InMemory(Request):
    """Werkzeug would put a large upload into a temporary file."""

    def _get_file_stream(self, *args: Any, **kwargs: Any) -> IO[bytes]:
        return io.BytesIO()


def protect(app: Flask) -> None:
    """Make the app refuse oversized requests, other host names and other sites' requests."""
    app.request_class = _InMemory
    app.config.update(
        MAX_CONTENT_LENGTH=MAX_BYTES,
        MAX_FORM_MEMORY_SIZE=MAX_BYTES,
        # A site could point its own name at 127.0.0.1, and so pass for this app.
        TRUSTED_HOSTS=["127.0.0.1", "localhost"],
    )
    app.before_request(_refuse_other_sites)
    app.after_request(_add_headers)


def reason(refusal: HTTPException) -> str:
    """Why a request was refused, in words for whoever sent it."""
    return TOO_LARGE if isinstance(refusal, RequestEntityTooLarge) else str(refusal.description)


def _refuse_other_sites() -> None:
    """Another site, such as a course's, may link to a page, but may not send it anything."""
    own_origin = f"{request.scheme}://{request.host}"
    foreign = (
        request.headers.get("Sec-Fetch-Site", "none") not in ("same-origin", "none")
        or request.headers.get("Origin", own_origin) != own_origin
    )
    plain_link = (
        request.method == "GET"
        and request.headers.get("Sec-Fetch-Dest") == "document"
        and not request.query_string
    )
    if foreign and not plain_link:
        abort(403, "This server takes no requests from other sites' pages.")


def _add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response
