"""Telling whether a file holds mail, and handing it to the reader for its kind."""

import io
from collections.abc import Iterable
from typing import BinaryIO

from classifier.errors import IllegalArgumentException
from classifier.readers import message
from classifier.readers.mailboxes import compression, emlx, mbox, outlook, single
from classifier.readers.record import Options, Record


def read(
    stream: BinaryIO, head: bytes, name: str, suffix: str, options: Options
) -> Iterable[Record] | None:
    """The mails in a stream that starts with `head`, or None, with nothing read, if it is no mail.

    Raises IllegalArgumentException on a file that is named or packed as a mail, but is not one.
    """
    if suffix != ".eml" and mbox.recognises(head):
        return mbox.read(stream, name, options)
    is_outlooks = options.expects_mail and outlook.recognises(head)  # Or else it may be Excel's.
    is_wrapped = is_outlooks or emlx.recognises(head) or compression.recognises(head)
    if not (
        is_wrapped or suffix in single.SUFFIXES or message.recognises(head, options.expects_mail)
    ):
        return None
    data = compression.start_of(stream, single.MAX_MAIL_BYTES + 1)  # It may be a gzip stream.
    single.check_size(data, name)
    if not compression.recognises(data):
        return [record(data, name, options)]
    raw = single.unwrap(data, name)
    if mbox.recognises(raw[: single.SNIFF_BYTES]):
        return mbox.read(io.BytesIO(raw), name, options)
    if not message.recognises(raw[: single.SNIFF_BYTES], options.expects_mail):
        raise IllegalArgumentException(f"{name}: this is compressed, and not a mail; unpack it")
    return [Record(name, None, raw)]


def record(data: bytes, name: str, options: Options) -> Record:
    """The one mail in a file's bytes. Anything may be classified, but only mail is learned."""
    is_checked = options.labelled or options.expects_mail or single.is_wrapped(data)
    return Record(name, None, single.unwrap(data, name) if is_checked else data)
