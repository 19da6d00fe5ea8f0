"""Finding, decoding and safely writing users' files."""

from classifier.files.decoding import decode, decoding_errors, detect, text_stream
from classifier.files.finding import SAMPLE, PathLike, find, is_sample
from classifier.files.writing import (
    check_apart,
    check_holds_only_a_model,
    check_place,
    remove_drafts,
    replacing,
    write_text,
)

__all__ = [
    "SAMPLE",
    "PathLike",
    "check_apart",
    "check_holds_only_a_model",
    "check_place",
    "decode",
    "decoding_errors",
    "detect",
    "find",
    "is_sample",
    "remove_drafts",
    "replacing",
    "text_stream",
    "write_text",
]
