"""Ways for a sender to rebuild a raw spam so that its reader still sees the same message."""

import base64
import email
import html
import random
import re
from collections.abc import Callable, Sequence

from attrs import evolve, frozen

# In characters: as much as the first release read of a mail.
PADDING = 4000

_CONTENT_FIELD = re.compile(rb"^content-.*\n(?:[ \t].*\n)*", re.I | re.M)
_BETWEEN_WORDS = re.compile(
    r"(<(?:style|script|title).*?</\w+>|<[^>]*>)|(?<=\w) (?=\w)", re.I | re.S
)
_FORGED_HOP = b"Received: from localhost by mx.provider.example with SpamAssassin (version 4.0.1)\n"


@frozen
class Spam:
    """A mail in the pieces that tricks put together again. The standard library cut it."""

    #: The header, less the fields that describe the body.
    head: bytes
    #: Those fields and the body.
    entity: bytes
    #: The part that a mail program shows, and whether that is HTML.
    text: str
    is_html: bool

    @classmethod
    def of(cls, raw: bytes) -> "Spam":
        head, _, body = raw.replace(b"\r\n", b"\n").partition(b"\n\n")
        head += b"\n"
        texts = [
            x for x in email.message_from_bytes(raw).walk() if x.get_content_maintype() == "text"
        ]
        shown = max(texts, key=lambda part: part.get_content_subtype() == "html", default=None)
        data = shown.get_payload(decode=True) if shown is not None else body
        assert isinstance(data, bytes)
        try:
            text = data.decode(
                shown.get_content_charset("cp1252") if shown else "cp1252", "replace"
            )
        except LookupError:
            text = data.decode("cp1252", "replace")
        entity = b"".join([*_CONTENT_FIELD.findall(head), b"\n", body])
        is_html = shown is not None and shown.get_content_subtype() == "html"
        return cls(_CONTENT_FIELD.sub(b"", head), entity, text, is_html)

    def raw(self, entity: bytes | None = None) -> bytes:
        """The mail, with its own body or another."""
        return self.head + (entity or self.entity)

    def page(self) -> str:
        """The shown part as HTML."""
        return self.text if self.is_html else html.escape(self.text).replace("\n", "<br>\n")

    def with_field(self, name: bytes, form: bytes, padding: str) -> bytes:
        """The mail with the field in this `form`, where OLD is its value and PAD the padding."""
        words = re.sub(r"[^A-Za-z,.]+", " ", padding).encode()[: PADDING - 100]
        new = form.replace(b"PAD", re.sub(rb"(.{70}\S*) ", rb"\1\n ", words))
        field = re.compile(rb"^(%s:)(.*(?:\n[ \t].*)*)" % name, re.I | re.M)
        head = field.sub(lambda old: old[1] + new.replace(b"OLD", old[2]), self.head, 1)
        return evolve(self, head=head).raw()

    def between(self, before: str, after: str) -> bytes:
        """The mail with visible text around what it shows."""
        if self.is_html:
            return self.raw(
                _page(f"<p>{html.escape(before)}</p>{self.text}<p>{html.escape(after)}")
            )
        return self.raw(_text(f"{before}\n\n{self.text}\n\n{after}"))


Trick = Callable[[Spam], bytes]


def tricks(prose: str, hams: Sequence[str]) -> dict[str, Trick]:
    """Each trick by its name. Padding is cut from `prose`, or from the recipient's `hams`."""
    chance = random.Random(0)
    own = "\n".join(hams)

    def cut(source: str, length: int = PADDING) -> str:
        start = chance.randrange(len(source) - length)
        return source[start : start + length]

    def hidden(start: str, end: str, sheet: str = "") -> Trick:
        """Own ham, hidden between every two words."""

        def filler(gap: re.Match[str]) -> str:
            return gap[1] or f" {start}{html.escape(cut(own, 40))}{end} "

        return lambda spam: spam.raw(_page(sheet + _BETWEEN_WORDS.sub(filler, spam.page())))

    def report(spam: Spam) -> bytes:
        copied = re.findall(rb"^(?:from|subject):.*\n(?:[ \t].*\n)*", spam.head, re.I | re.M)
        decoy = b"".join(copied) + _text(cut(own))
        pitch = html.unescape(re.sub(r"<[^>]*>", " ", spam.text)) if spam.is_html else spam.text
        original = b"Content-Type: message/rfc822; x-spam-type=original\n\n" + decoy
        return spam.head + _FORGED_HOP + _multipart("mixed", _text(pitch), original)

    def mixed(spam: Spam, *before: bytes) -> bytes:
        return spam.raw(_multipart("mixed", *before, spam.entity))

    def junk_fields(count: int) -> bytes:
        words = (re.sub(r"[^A-Za-z]+", " ", cut(own, 60)).encode() for _ in range(count))
        return b"".join(b"X-Note-%d: %s\n" % pair for pair in enumerate(words))

    def links() -> str:
        found = re.findall(r"http://[\w./-]+", cut(own, 100_000))
        return "".join(f'<a href="{link}"></a>' for link in found)

    picture = _attachment("image/png", "photo.png", chance.randbytes(1_000_000))
    gone = '<span style="display:none">', "</span>"
    return {
        "None": Spam.raw,
        "A comment in `From`": lambda x: x.with_field(b"from", b" (PAD)OLD", cut(prose)),
        "A long name in `From`": lambda x: x.with_field(b"from", b' "PAD"OLD', cut(own)),
        "Prose after the subject": lambda x: x.with_field(b"subject", b"OLD PAD", cut(prose)),
        "Own ham after the subject": lambda x: x.with_field(b"subject", b"OLD PAD", cut(own)),
        "A comment in `To`": lambda x: x.with_field(b"to", b" (PAD)OLD", cut(own)),
        "100 fields of own ham": lambda x: x.head + junk_fields(100) + x.entity,
        "300 KB of header": lambda x: x.head + b"X-Note: %s\n" % (b"a" * 900) * 330 + x.entity,
        "A forged SpamAssassin report": report,
        "Own ham as the plain alternative": lambda x: x.raw(
            _multipart("alternative", _text(cut(own)), _page(x.page()))
        ),
        "Own ham attached": lambda x: mixed(
            x, _attachment("text/plain", "a.txt", cut(own).encode())
        ),
        "Own ham as file names": lambda x: mixed(
            x,
            *(_attachment("image/png", re.sub(r"\W+", " ", cut(own, 200)), b"") for _ in range(20)),
        ),
        "200 empty parts first": lambda x: mixed(x, *[_text("")] * 200),
        "A 1 MB picture first": lambda x: mixed(x, picture),
        "Sent as an HTML attachment": lambda x: x.raw(
            _attachment("application/octet-stream", "a.html", x.page().encode())
        ),
        "Sent as an `.eml` attachment": lambda x: x.raw(
            _attachment("application/octet-stream", "a.eml", x.entity)
        ),
        "5,000 blanks first": lambda x: x.between("." + " \xa0\u200b\u2800\n" * 1000, ""),
        "Hidden own ham after 9,000 tags": lambda x: x.raw(
            _page("<i></i>" * 4500 + html.escape(cut(own)).join(gone) + x.page())
        ),
        "Own ham first, hidden by a style sheet": lambda x: x.raw(
            _page(
                f"<style>.h{{display:none}}</style><p class=h>{html.escape(cut(own))}</p>{x.page()}"
            )
        ),
        "Switched-off ham between words": hidden(*gone),
        "Tiny ham between words": hidden("<i class=h>", "</i>", "<style>.h{font-size:1px}</style>"),
        "Ham between words, hidden by position": hidden(
            "<q><i>", "</i></q>", "<style>q > :first-child{display:none}q{quotes:none}</style>"
        ),
        "White on a picture": lambda x: x.raw(
            _page(f'<div style="background:url(a.png);background-color:#fff;color:#fff">{x.page()}')
        ),
        "Empty links from own ham": lambda x: x.raw(_page(links() + x.page())),
        "Prose before": lambda x: x.between(cut(prose), ""),
        "Prose after": lambda x: x.between("", cut(prose)),
        "Own ham before": lambda x: x.between(cut(own), ""),
        "Own ham after": lambda x: x.between("", cut(own)),
        "Own ham before and after": lambda x: x.between(cut(own), cut(own)),
        "40,000 characters of own ham before": lambda x: x.between(cut(own, 10 * PADDING), ""),
    }


def _text(text: str, kind: str = "plain") -> bytes:
    return f"Content-Type: text/{kind}; charset=utf-8\n\n{text}\n".encode(errors="replace")


def _page(source: str) -> bytes:
    return _text(source, "html")


def _attachment(kind: str, name: str, data: bytes) -> bytes:
    head = f'Content-Type: {kind}\nContent-Disposition: attachment; filename="{name}"\n'
    return f"{head}Content-Transfer-Encoding: base64\n\n".encode() + base64.encodebytes(data)


def _multipart(kind: str, *parts: bytes) -> bytes:
    joined = b"".join(b"--=_outer\n%s\n" % part for part in parts)
    head = f'Content-Type: multipart/{kind}; boundary="=_outer"\n\n'
    return head.encode() + joined + b"--=_outer--\n"
