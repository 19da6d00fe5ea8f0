"""All that a mail's reader can see, laid out as one text in which each part has its allowance."""

import re
from typing import TYPE_CHECKING

from attrs import evolve

from classifier.core.email import END_OF_BODY
from classifier.readers.parsing import (
    allowances,
    charsets,
    delivery,
    media,
    mime,
    parameters,
    plain,
    report,
    structure,
)

if TYPE_CHECKING:
    from classifier.readers.parsing.html import Pages

# In characters: about what a mail program's list shows. The rest of each is an aside.
MAX_SENDER, MAX_SUBJECT, MAX_NAMES = 120, 160, 200
# In characters, for all the parts of the body, all the links and all the asides.
MAX_BODY, MAX_LINKS, MAX_ASIDES = 500_000, 50_000, 400_000
# The bytes of text and HTML that are decoded, of which most may be markup or blanks.
MAX_SOURCE = 10_000_000

_META_CHARSET = re.compile(rb"<(?:meta[^<>]*charset|\?xml[^<>]*encoding)=[\"']?([\w-]+)", re.I)
_ADDRESS = re.compile(r"<[^<>]*+>|(?<!\S)[^\s@]*+@\S++")


class Content:
    """Reads a mail that `delivery.original` has given.

    An aside is text that takes a click to see: an attachment, an alternative that is not shown,
    a picture's caption or the end of an overlong subject.
    """

    def __init__(self, mail: mime.Part) -> None:
        self._names: list[bytes] = []
        self._inner_fields: list[bytes] = []
        self._text_parts: list[mime.Part] = []
        parts = structure.walk(mail)
        top = next(parts)
        self._collect(top)
        if wrapped := report.parts(top):
            self._collect(evolve(next(parts, top), body=b""))  # The report is the first part.
            self._collect(mime.of_fields([], report.variable_text(wrapped[0]).encode()))
        for part in parts:
            self._inner_fields += filter(None, map(part.values.get, (b"from", b"subject")))
            self._collect(part)
        declared = [part.parameters.get(b"charset") for part in (top, *self._text_parts)]
        #: Raw 8-bit headers are written in the charset of the text.
        self._charset = next(filter(None, declared), b"")

        self._pages: Pages | None = None
        self._body: list[str] = []
        self._links: list[str] = []
        self._asides = [self._header(value) for value in self._inner_fields]
        sizes = [len(part.body) for part in self._text_parts]
        shares = allowances.fair_shares(sizes, MAX_SOURCE)
        for part, share in zip(self._text_parts, shares, strict=True):
            place = len(self._asides)
            text = allowances.without_blank_runs(self._read(part, share))
            if part.is_aside:
                self._asides.insert(place, text)
            else:
                self._body.append(text)

        subject = delivery.untagged(self._header(top.get(b"subject")))
        self.subject = self._start(subject, MAX_SUBJECT)
        self._sender = self._sender_line(top.get(b"from"))
        self._file_names = self._start("\n".join(map(self._header, self._names)), MAX_NAMES)

    def text(self) -> str:
        """The sender, the subject, attachments' names, the body, the links, and the asides."""
        body = allowances.within(self._body, MAX_BODY)
        links = allowances.within(self._links, MAX_LINKS)
        lines = [self._sender, self.subject, *filter(None, [self._file_names, *body, *links])]
        shown = "\n".join(lines).replace(END_OF_BODY, "\n")
        if not any(self._asides):
            return shown
        asides = "\n".join(filter(None, allowances.within(self._asides, MAX_ASIDES)))
        gap = END_OF_BODY if any(body) else "\n"
        return shown + gap + asides.replace(END_OF_BODY, "\n")

    def _collect(self, part: mime.Part) -> None:
        if name := part.file_name():
            self._names.append(name)
        if b"" in part.values:  # Lines of the header that are no field.
            stray = b"\n".join([value for name, value in part.fields if not name])
            self._text_parts.append(evolve(mime.of_fields([], stray), is_aside=part.is_aside))
        if part.type.startswith(b"text/"):
            self._text_parts.append(part)

    def _header(self, value: bytes) -> str:
        text = charsets.header(value, self._charset)
        is_ordinary = text.isascii() and text.isprintable()
        return text if is_ordinary else allowances.without_blank_runs(text)

    def _start(self, text: str, length: int) -> str:
        """What fits of the text. Its rest becomes an aside."""
        start, rest = allowances.split(text, length)
        if rest:
            self._asides.append(rest)
        return start

    def _sender_line(self, value: bytes) -> str:
        """The sender. Of a long one, the name and the address have half the line each."""
        sender = self._header(value)
        if len(sender) <= MAX_SENDER:
            return sender
        bare = self._header(parameters.without_comments(value))
        address = "".join(_ADDRESS.findall(bare)[-1:])
        # A comment is shown only where there is no other name.
        name = bare.replace(address, "").strip() or sender.replace(address, "").strip()
        return " ".join([self._start(each, MAX_SENDER // 2) for each in (name, address) if each])

    def _read(self, part: mime.Part, limit: int) -> str:
        data, charset = part.data(limit), part.parameters.get(b"charset", b"")
        if part.type == media.HTML:
            if not charset and (meta := _META_CHARSET.search(data, 0, 2000)):
                charset = meta[1]
            return self._read_page(charsets.text(data, charset), part.is_aside)
        if part.type == media.CALENDAR:
            text, page = plain.invitation(charsets.text(plain.unfolded(data), charset))
            return f"{text}\n{self._read_page(page, part.is_aside)}"
        text = charsets.text(data, charset)
        if part.parameters.get(b"format", b"").lower() == b"flowed":
            deletes_space = part.parameters.get(b"delsp", b"").lower() == b"yes"
            return plain.unflowed(text.replace("\r\n", "\n"), deletes_space)
        return text

    def _read_page(self, source: str, is_aside: bool) -> str:
        from classifier.readers.parsing import html  # Plain mail need not wait for the parser.

        self._pages = self._pages or html.Pages()
        page = self._pages.read(source)
        self._asides.append(allowances.without_blank_runs(page.more_text))
        if is_aside:
            self._asides.append("\n".join(allowances.within(page.links, MAX_LINKS)))
        else:
            self._links += page.links
        return page.text
