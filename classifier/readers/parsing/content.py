"""All that a mail's reader can see, laid out as one text in which each part has its allowance."""

import re

from attrs import evolve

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

# In characters: about what a mail program's list shows. The rest of each follows the body.
MAX_SENDER, MAX_SUBJECT, MAX_NAMES = 120, 160, 200
# In characters, for all the parts that are shown at once, and for all that are attached.
MAX_BODY, MAX_ATTACHED = 500_000, 250_000
# In characters, for all the links, and for what the allowances of the header left over.
MAX_LINKS, MAX_LEFT_OVER = 50_000, 50_000
# The bytes of text and HTML that are decoded, of which most may be markup or blanks.
MAX_SOURCE = 10_000_000

_META_CHARSET = re.compile(rb"<(?:meta[^<>]*charset|\?xml[^<>]*encoding)=[\"']?([\w-]+)", re.I)
_ADDRESS = re.compile(r"<[^<>]*+>|(?<!\S)[^\s@]*+@\S++")


class Content:
    """Reads a mail that `delivery.original` has given."""

    def __init__(self, mail: mime.Part) -> None:
        #: The targets of links, each once, in order.
        self._links: dict[str, None] = {}
        #: The parts that hold text, and the lines of inner headers, in the order of reading.
        self._shown: list[mime.Part | bytes] = []
        self._attached: list[mime.Part | bytes] = []
        self._names: list[bytes] = []
        #: That of the first text part to name one. Raw 8-bit headers are written in it too.
        self._charset = b""
        parts = structure.walk(mail)
        self._top = next(parts)
        self._add(self._top)
        if wrapped := report.parts(self._top):
            self._add(evolve(next(parts, self._top), body=b""))  # The report is the first part.
            self._shown.append(mime.of_fields([], report.variable_text(wrapped[0]).encode()))
        for part in parts:
            lines = self._attached if part.is_attached else self._shown
            lines += [part.get(name) for name in (b"from", b"subject") if name in part.values]
            self._add(part)
        subject = delivery.untagged(self._header(self._top.get(b"subject")))
        self.subject, self._rest_of_subject = allowances.split(subject, MAX_SUBJECT)

    def text(self) -> str:
        """The sender, the subject, attachments' names, the body, links and attached text."""
        sender, rest_of_sender = self._sender()
        names, more_names = allowances.split("\n".join(map(self._header, self._names)), MAX_NAMES)
        texts = self._texts([*self._shown, *self._attached])
        left_over = [self._rest_of_subject, rest_of_sender, more_names]
        rest = [
            names,
            *allowances.within(texts[: len(self._shown)], MAX_BODY),
            *allowances.within(list(self._links), MAX_LINKS),
            *allowances.within(texts[len(self._shown) :], MAX_ATTACHED),
            *allowances.within(left_over, MAX_LEFT_OVER),
        ]
        return "\n".join([sender, self.subject, *filter(None, rest)])

    def _add(self, part: mime.Part) -> None:
        if name := part.file_name():
            self._names.append(name)
        texts = self._attached if part.is_attached else self._shown
        if b"" in part.values:  # Lines of the header that are no field.
            stray = b"\n".join([value for name, value in part.fields if not name])
            texts.append(mime.of_fields([], stray))
        if part.type.startswith(b"text/"):
            self._charset = self._charset or part.parameters.get(b"charset", b"")
            texts.append(part)

    def _header(self, value: bytes) -> str:
        text = charsets.header(value, self._charset)
        is_ordinary = text.isascii() and text.isprintable()
        return text if is_ordinary else allowances.without_blank_runs(text)

    def _sender(self) -> tuple[str, str]:
        """The sender's line, which always has the address, and the rest of a long name."""
        value = self._top.get(b"from")
        sender = self._header(value)
        if len(sender) <= MAX_SENDER:
            return sender, ""
        bare = self._header(parameters.without_comments(value))
        address = "".join(_ADDRESS.findall(bare)[-1:])
        name = bare.replace(address, "").strip()
        address, rest_of_address = allowances.split(address, MAX_SENDER // 2)
        name, rest = allowances.split(name, MAX_SENDER // 2)
        # A comment is shown only where it stands for the name.
        comment = "" if name else sender.replace(address, "")[:MAX_SENDER]
        return f"{name} {address}".strip(), f"{rest} {rest_of_address} {comment}".strip()

    def _texts(self, parts: list[mime.Part | bytes]) -> list[str]:
        sizes = [len(part if isinstance(part, bytes) else part.body) for part in parts]
        return [
            self._header(part)
            if isinstance(part, bytes)
            else allowances.without_blank_runs(self._text(part, share))
            for part, share in zip(parts, allowances.fair_shares(sizes, MAX_SOURCE), strict=True)
        ]

    def _text(self, part: mime.Part, limit: int) -> str:
        data, charset = part.data(limit), part.parameters.get(b"charset", b"")
        if part.type == media.HTML:
            if not charset and (meta := _META_CHARSET.search(data, 0, 2000)):
                charset = meta[1]
            return self._page(charsets.text(data, charset))
        if part.type == media.CALENDAR:
            text, page = plain.invitation(charsets.text(plain.unfolded(data), charset))
            return f"{text}\n{self._page(page)}"
        text = charsets.text(data, charset)
        if part.parameters.get(b"format", b"").lower() == b"flowed":
            deletes_space = part.parameters.get(b"delsp", b"").lower() == b"yes"
            return plain.unflowed(text.replace("\r\n", "\n"), deletes_space)
        return text

    def _page(self, source: str) -> str:
        from classifier.readers.parsing import html  # Its patterns take a while to compile.

        page = html.read(source)
        self._links.update(dict.fromkeys(page.links))
        return page.text
