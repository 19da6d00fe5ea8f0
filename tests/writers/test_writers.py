"""Sheets of answers, read back by libraries other than ours."""

import csv
import datetime
import json
from decimal import Decimal

import openpyxl
import pyarrow
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.utils.escape import unescape
from pyarrow import parquet

from classifier import Email, IllegalArgumentException, readers, writers
from classifier.readers import Options, Record
from classifier.writers import sheet, xlsx, xlsx_parts

SUFFIXES = ["csv", "tsv", "xlsx", "jsonl", "parquet"]
ADDED = ["predicted", "probability"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def save(rows, name="in.csv", **dialect):
    with open(name, "w", encoding="utf-8", newline="") as file:
        csv.writer(file, **dialect).writerows(rows)
    return name


def answer(output, *inputs, **options):
    """Write the inputs with the same answer beside each row, and return the notes."""
    notes = []
    records = (r for each in inputs for r in readers.read(each, Options(labelled=False)))
    writers.check(output, inputs)
    writers.write(output, ADDED, ((r, ["ham", 0.75]) for r in records), notes.append, **options)
    return notes


def opened(name):
    """A file's header and rows."""
    if name.endswith("xlsx"):
        rows = openpyxl.load_workbook(name).active.values
        return [[unescape(c) if isinstance(c, str) else c for c in row] for row in rows]
    if name.endswith("sv"):
        with open(name, encoding="utf-8-sig", newline="") as file:
            return list(csv.reader(file, delimiter="\t" if name.endswith("tsv") else ","))
    if name.endswith("parquet"):
        objects = parquet.read_table(name).to_pylist()
    else:
        with open(name, encoding="utf-8") as file:
            objects = list(map(json.loads, file.read().splitlines()))
    return [list(objects[0]), *(list(each.values()) for each in objects)]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_rows_come_out_whole_and_in_order(suffix):
    rows = [["zip", "text", "note"], ["007", "Café, two\nlines", "<b>&"], ["12", 'a "b" c', "1e5"]]
    answer(f"out.{suffix}", save(rows))
    share = "0.75" if suffix.endswith("sv") else 0.75
    assert opened(f"out.{suffix}") == [rows[0] + ADDED, *([*r, "ham", share] for r in rows[1:])]


@given(st.lists(st.text('a ,"\n\r\t\x1b<&_x01é😀\x85\u2028', min_size=1), min_size=1, max_size=4))
def test_any_texts_survive_every_format(texts):
    texts = ["not a number", *texts]
    save([["id", "text"], *(["x", text] for text in texts)])
    for name in (f"out.{suffix}" for suffix in SUFFIXES):
        answer(name, "in.csv")
        assert [row[1] for row in opened(name)[1:]] == texts
        assert [r.body.content for r in readers.read(name, Options(labelled=False))] == texts


def test_no_text_becomes_a_formula(folder):
    texts = ["=1+1", " =cmd|x", "+A1", "-2+3", "@SUM(A1)", "\t=1", "-5", "-", "http://a.example"]
    save([["=head", "text"], *(["x", text] for text in texts)])
    notes = answer("out.csv", "in.csv")
    assert [row[1] for row in opened("out.csv")[1:]] == [f"'{t}" for t in texts[:6]] + texts[6:]
    assert opened("out.csv")[0][0] == "'=head"
    assert "before 7 of the cells" in notes[0]
    assert (folder / "out.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    answer("out.xlsx", "in.csv")
    cells = openpyxl.load_workbook("out.xlsx").active["B"][1:]
    assert [(cell.value, cell.data_type) for cell in cells] == [(text, "s") for text in texts]


def test_a_column_of_plain_numbers_is_numbers_in_a_workbook_and_shows_the_same_digits():
    card = "4111111111111111"
    rows = [["price", "code", "card", "text"], ["1.50", "007", card, "a b"], ["", "8", card, "c d"]]
    answer("out.xlsx", save(rows))
    assert [r[:3] for r in opened("out.xlsx")[1:]] == [[1.5, "007", card], [None, "8", card]]
    assert openpyxl.load_workbook("out.xlsx").active["A2"].number_format == "0.00"


def test_a_workbooks_numbers_and_dates_keep_their_types():
    moment = datetime.datetime(2024, 3, 1, 9, 30)
    rows = [["text", "n", "at", "ok", "code"], ["a b", 2.5, moment, True, "7"]]
    rows += [["c d", 3, None, False, "8"]]
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save("in.xlsx")
    for name in "out.xlsx", "out.parquet":
        answer(name, "in.xlsx")
        assert [row[:5] for row in opened(name)] == rows
    answer("out.jsonl", "in.xlsx")
    assert opened("out.jsonl")[1][:5] == ["a b", 2.5, "2024-03-01 09:30:00", True, "7"]


def test_json_keeps_its_values_and_the_keys_of_its_last_object(folder):
    objects = [{"id": n, "text": "a b", "tags": ["x"], "more": {"a": None}} for n in range(1500)]
    objects[-1]["late"] = float("nan")
    (folder / "in.jsonl").write_text("\n".join(map(json.dumps, objects)))
    answer("out.jsonl", "in.jsonl")
    rows = opened("out.jsonl")
    assert rows[0] == ["id", "text", "tags", "more", "late", *ADDED]
    assert rows[-1] == [1499, "a b", ["x"], {"a": None}, None, "ham", 0.75]


def test_parquet_keeps_its_values():
    table = {
        "text": ["a b", None],
        "day": [datetime.date(2024, 3, 1), datetime.date(1850, 1, 1)],
        "cost": [Decimal("1.50"), Decimal("22.00")],
        "big": [2**60, None],
    }
    parquet.write_table(pyarrow.table(table), "in.parquet")
    answer("out.parquet", "in.parquet")
    assert parquet.read_table("out.parquet", columns=list(table)).to_pydict() == table
    answer("out.xlsx", "in.parquet")
    assert [row[1:4] for row in opened("out.xlsx")[1:]] == [
        [datetime.datetime(2024, 3, 1), 1.5, str(2**60)],
        ["1850-01-01", 22, None],
    ]


def test_a_column_of_mixed_types_is_text_in_parquet(folder, monkeypatch):
    monkeypatch.setattr(sheet, "_BATCH_CELLS", 10)
    objects = [{"text": "a b", "x": x, "y": {}} for x in (1, 2, "three", 4)]
    (folder / "in.jsonl").write_text("\n".join(map(json.dumps, objects)))
    answer("out.parquet", "in.jsonl")
    assert [row[1] for row in opened("out.parquet")[1:]] == ["1", "2", "three", "4"]


def test_semicolons_stay_and_bring_a_decimal_comma(folder):
    answer("out.csv", save([["text", "n"], ["a b", "1,5"]], delimiter=";"))
    assert (folder / "out.csv").read_text("utf-8-sig").splitlines()[1] == "a b;1,5;ham;0,75"


def test_earlier_answers_are_kept_unless_they_are_to_be_overwritten():
    save([["text", "predicted", "probability"], ["a b", "spam", "0.5"]])
    assert "predicted_2, probability_2" in answer("out.csv", "in.csv")[0]
    assert opened("out.csv")[1] == ["a b", "spam", "0.5", "ham", "0.75"]
    assert "replace the input's predicted" in answer("out.csv", "in.csv", overwrite=ADDED)[0]
    assert opened("out.csv") == [["text", *ADDED], ["a b", "ham", "0.75"]]


def test_columns_without_names_of_their_own_get_some_in_json():
    answer("out.jsonl", save([["", "text", "x", "x"], ["0", "a b c", "p", "q"]]))
    assert opened("out.jsonl")[0] == ["column 1", "text", "x", "x_4", *ADDED]


def test_a_text_that_ran_on_into_unnamed_columns_stays_in_them(folder):
    (folder / "in.csv").write_text("label,text,,\nham,one, two,\nspam,three\nham,a,b,c,d\n")
    answer("out.csv", "in.csv")
    assert [row[:4] for row in opened("out.csv")[1:]] == [
        ["ham", "one", " two", ""],
        ["spam", "three", "", ""],
        ["ham", "a,b,c,d", "", ""],
    ]


def test_several_tables_share_a_sheet_if_they_have_the_same_columns():
    save([["id", "text"], ["1", "a b"]], "a.csv")
    answer("out.csv", "a.csv", save([["text", "id"], ["c d", "2"]], "b.csv"))
    with pytest.raises(IllegalArgumentException, match=r"c.csv:2 has other columns than a.csv:2"):
        answer("out.csv", "a.csv", save([["text"], ["e f"]], "c.csv"))
    assert [row[:2] for row in opened("out.csv")] == [["id", "text"], ["1", "a b"], ["2", "c d"]]


def test_inputs_that_are_no_tables_are_listed_by_source_and_text(folder):
    (folder / "a.eml").write_text("From: a@example.org\nSubject: Lunch\n\nAt noon?\n")
    (folder / "b.txt").write_text("long " * 20_000)
    answer("out.xlsx", "a.eml", "b.txt")
    header, mail, text = opened("out.xlsx")
    assert (header, mail[0], text[0]) == (["source", "text", *ADDED], "a.eml", "b.txt")
    assert "At noon?" in mail[1]
    writers.write("out.csv", ["predicted"], [(Record("x", "ham", Email("hi")), [None])])
    assert opened("out.csv") == [["source", "label", "text", "predicted"], ["x", "ham", "hi", ""]]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_sheet_replaces_only_an_earlier_sheet_of_answers(folder, suffix):
    name = f"out.{suffix}"
    answer(name, save([["text"], ["a b"]]))
    answer(name, "in.csv")
    with pytest.raises(IllegalArgumentException, match="among the inputs"):
        answer(name, name)
    with pytest.raises(IllegalArgumentException, match="among the inputs"):
        answer(name, ".")
    (folder / name).write_text("label,text\nham,predicted probability\n")
    with pytest.raises(IllegalArgumentException, match="data of its own"):
        answer(name, "in.csv")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("out.csv", "day,predicted_sales,probability_of_rain\n1,20,0.5\n"),
        ("out.jsonl", '{"text": "we predicted it with high probability"}\n'),
        ("out.csv", "text,predicted,probability,mine\na b,ham,0.9,spam\n"),
        ("out.csv", "text;mine;predicted;probability\na b;spam;ham;0,9\n"),
        ("out.csv", "text,predicted,probability,next_step\na b,,,\n"),
        ("out.csv", "body,label,predicted,probability,next_step\nhi,spam,,,\n"),
    ],
)
def test_a_file_with_the_users_own_work_is_not_taken_for_old_answers(folder, name, text):
    (folder / name).write_text(text)
    with pytest.raises(IllegalArgumentException, match="delete this one first"):
        answer(name, save([["text"], ["a b"]]))
    assert (folder / name).read_text() == text


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_untouched_answers_are_replaced_whatever_their_columns(folder, suffix):
    odd = [["", "=é & <b>", "text", "x", "x"], ["1", "2", "a b", "3", "4"]]
    for rows in odd, odd, [["id", "body"], ["1", "c d"]]:
        answer(f"out.{suffix}", save(rows))
    assert opened(f"out.{suffix}")[0] == ["id", "body", *ADDED]


def test_what_excel_cannot_hold_is_refused_and_not_cut(folder, monkeypatch):
    with pytest.raises(IllegalArgumentException, match="32,767 characters in a cell, and row 3"):
        answer("out.xlsx", save([["text"], ["a b"], ["😀" * 17_000]]))
    monkeypatch.setattr(xlsx, "_MAX_ROWS", 2)
    with pytest.raises(IllegalArgumentException, match="at most 2 rows"):
        answer("out.xlsx", save([["text"], ["a b"], ["c d"]]))
    assert [path.name for path in folder.iterdir()] == ["in.csv"]


def test_a_name_must_tell_the_format_and_there_must_be_rows():
    with pytest.raises(IllegalArgumentException, match=r"end the name in .csv"):
        writers.check("out.txt")
    with pytest.raises(IllegalArgumentException, match="no inputs"):
        writers.write("out.csv", ADDED, [])


def test_columns_are_lettered_as_in_a_spreadsheet():
    for index in 0, 25, 26, 701, 702, 16_383:
        assert xlsx_parts.column_letters(index) == openpyxl.utils.get_column_letter(index + 1)
