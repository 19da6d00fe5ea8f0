"""Fetching mail without marking it as read, and without all of a huge attachment."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from classifier.mail.imap import answers
from classifier.mail.imap.connection import MAX_UIDS, Connection

#: Of one mail, about this many bytes are fetched. It is as much as the store keeps.
MAX_FETCHED = 2_000_000
# Bytes in one answer, which is in memory whole. Enough to make the round trips matter little.
_BATCH_BYTES = 16_000_000
# The parts of a large mail that are fetched. Two items for each still fit in one command.
_MAX_PARTS = 100
# A real mail nests its parts a few deep.
_MAX_DEPTH = 10
_CONTENT_TYPE = re.compile(rb"^Content-Type[ \t]*:.*\n(?:[ \t].*\n)*", re.I | re.M)


def in_batches(sizes: Mapping[int, int]) -> Iterator[dict[int, int]]:
    """UID -> size, in as few pieces as one command each can fetch."""
    batch: dict[int, int] = {}
    total = 0
    for uid, size in sizes.items():
        batch[uid] = size
        total += min(size, MAX_FETCHED)
        if total >= _BATCH_BYTES or len(batch) == MAX_UIDS:
            yield batch
            batch, total = {}, 0
    if batch:
        yield batch


def fetch(connection: Connection, sizes: Mapping[int, int]) -> dict[int, bytes]:
    """UID -> raw mail, for one batch of the open folder. The same mail is always cut alike."""
    large = [uid for uid, size in sizes.items() if size > MAX_FETCHED]
    mails = {uid: raw for uid in large if (raw := _abridged(connection, uid))}
    if rest := [uid for uid in sizes if uid not in mails]:
        mails |= answers.literals(connection.fetch(rest, [f"BODY.PEEK[]<0.{MAX_FETCHED}>"]))
    return {uid: mails[uid] for uid in sizes if uid in mails}


def _abridged(connection: Connection, uid: int) -> bytes | None:
    """The mail with the start of each part, so that an attachment cannot hide the text after it.

    None if it has only one part.
    """
    structure = answers.items(connection.fetch([uid], ["BODYSTRUCTURE"]), uid).get(b"BODYSTRUCTURE")
    if structure is None or not structure.is_multipart:
        return None
    leaves = dict(_leaves(structure, ""))
    numbers = sorted(leaves, key=lambda number: not leaves[number])[:_MAX_PARTS]  # Text first.
    share = MAX_FETCHED // max(len(numbers), 1)
    wanted = [f"BODY.PEEK[{n}{item}" for n in numbers for item in (".MIME]", f"]<0.{share}>")]
    items = answers.items(connection.fetch([uid], ["BODY.PEEK[HEADER]", *wanted]), uid)
    header = _CONTENT_TYPE.sub(b"", _section(items, "HEADER")).rstrip()
    return header + b"\r\n" + _assemble(structure, "", items) if header else None


def _leaves(structure: Any, number: str) -> Iterator[tuple[str, bool]]:
    """The number of each part that we take whole, such as "1.2", and whether it is text."""
    for child, below in _children(structure, number):
        if _is_opened(child, below):
            yield from _leaves(child, below)
        else:
            yield below, child.is_multipart or child[0].lower() == b"text"


def _assemble(structure: Any, number: str, items: Mapping[bytes, Any]) -> bytes:
    boundary = b"=_abridged_%s_" % number.encode()
    kind = b"alternative" if structure[1].lower() == b"alternative" else b"mixed"
    pieces = [b'Content-Type: multipart/%s; boundary="%s"\r\n' % (kind, boundary)]
    for child, below in _children(structure, number):
        if _is_opened(child, below):
            pieces.append(b"\r\n" + _assemble(child, below, items))
        else:
            pieces.append(b"\r\n" + _section(items, f"{below}.MIME") + _section(items, below))
    return (b"\r\n--" + boundary).join([*pieces, b"--\r\n"])


def _children(structure: Any, number: str) -> Iterator[tuple[Any, str]]:
    for index, child in enumerate(structure[0], 1):
        yield child, f"{number}.{index}".lstrip(".")


def _is_opened(part: Any, number: str) -> bool:
    return bool(part.is_multipart) and number.count(".") < _MAX_DEPTH


def _section(items: Mapping[bytes, Any], name: str) -> bytes:
    """A section's bytes. Servers differ in whether they repeat where a partial fetch began."""
    key = f"BODY[{name}]".encode()
    value = items.get(key + b"<0>") or items.get(key)
    return value if isinstance(value, bytes) else b""
