"""Finding, decoding and safely writing users' files."""

from classifier.files.decoding import decode, decoding_errors, detect, text_stream
from classifier.files.finding import PathLike, find
from classifier.files.writing import check_apart, remove_drafts, replacing, write_text

__all__ = [
    "PathLike",
    "check_apart",
    "decode",
    "decoding_errors",
    "detect",
    "find",
    "remove_drafts",
    "replacing",
    "text_stream",
    "write_text",
]
