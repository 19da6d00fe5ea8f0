"""The commands word a cure with flags, where the library names a setting."""

import io
import re
from pathlib import Path

import openpyxl
import pytest

TAKEOUT = b"".join(
    b"From 1@xxx Mon Jan 01 00:00:00 +0000 2024\nX-Gmail-Labels: %s\n\nText\n\n" % label.encode()
    for label in ("Saabunud", "Rämps")
)
ONE_OF_A_KIND = "rare,this is the only one of its kind\n" + "".join(
    f"usual,one more {number}\n" for number in range(4)
)


def two_sheets():
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for sheet in book.active, book.create_sheet("Data"):
        sheet.append(["label", "text"])
    book.save(saved)
    return saved.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "flags", "cure"),
    [
        ("a.csv", "label,class,text\na,b,c\n", "", r"\(label, class\); name it with --label$"),
        ("a.csv", "label,text,body\na,b,c\n", "", r"\(text, body\); name it with --column$"),
        ("a.csv", "label,text\nham,café\n", "--encoding ascii", "with --encoding$"),
        ("a.csv", ONE_OF_A_KIND, "", "Say --header 1, or --header 0 for none$"),
        ("a.csv", "label,text\nx,one\ny,two\n", "-c ratio", "Name it with --spam-label$"),
        ("a.xlsx", two_sheets(), "", "Sheet, Data with --sheet$"),
        ("a.mbox", TAKEOUT, "", "--spam-label.*give --ham as well.*Rämps, Saabunud"),
        ("a.eml", "Subject: a\n\nText\n", "", "give it with --ham or --spam,"),
    ],
    ids=range(8),
)
def test_an_error_names_the_flag_that_cures_it(run, name, content, flags, cure):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    assert re.search(cure, run("train", name, "-m", "model", *flags.split(), status=2).stderr)


def test_a_note_names_the_flag_too_also_from_a_classifier_that_is_left_out(run):
    Path("a.csv").write_text("".join(f"{'xy'[n % 2]},some text number {n}\n" for n in range(8)))
    notes = run("compare", "a.csv").stderr
    assert "if row 1 is one, say --header 1\n" in notes
    assert "left out ratio: which of x, y means spam? Name it with --spam-label\n" in notes
