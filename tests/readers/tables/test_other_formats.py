"""JSON's shapes, fastText, Parquet, the formats that we refuse, and files built to exhaust us."""

import gzip
import io
import json
import zipfile

import openpyxl
import pandas
import pytest

from classifier import Email, IllegalArgumentException
from classifier.readers import streams

PAIRS = [("win a prize now", "spam"), ("see you at noon", "ham"), ("cheap loans today", "spam")]
FRAME = pandas.DataFrame(PAIRS, columns=["text", "label"])
OBJECTS = FRAME.to_dict("records")
SHAPES = {
    **{orient: FRAME.to_json(orient=orient) for orient in ("columns", "index", "split", "table")},
    "pairs": json.dumps(PAIRS),
    "pairs below a header": json.dumps([("text", "label"), *PAIRS]),
    "a pair a line": "\n".join(map(json.dumps, PAIRS)),
    "a list a column": json.dumps(FRAME.to_dict("list")),
    "wrapped": json.dumps({"message": "ok", "count": 3, "data": OBJECTS}),
    "a comma too many": json.dumps(OBJECTS, indent=1).replace("}\n]", "},\n]"),
    "lists of one label": "\n".join(json.dumps({"text": t, "label": [a]}) for t, a in PAIRS),
    "fastText": "".join(f"__label__{label} {text}\r\n\n" for text, label in PAIRS),
    "fastText, label last": "".join(f"{text}\t__label__{label}\n" for text, label in PAIRS),
    "parquet": FRAME.to_parquet(),
    "packed twice": gzip.compress(gzip.compress(FRAME.to_csv().encode())),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_gives_the_same_rows(read, shape):
    assert [(r.body.content, r.label) for r in read(SHAPES[shape], "data")] == PAIRS


def test_a_list_of_strings_is_a_list_of_texts(read):
    records = read('["Hi", "see you at noon"]', "data.json", labelled=False)
    assert [(r.source, r.body) for r in records] == [
        ("data.json:1", Email("Hi")),
        ("data.json:2", Email("see you at noon")),
    ]


def test_a_lone_row_with_a_list_in_it_is_a_row(read):
    row = '{"text": "in Rome", "label": "x", "entities": [[3, 7, "LOC"]]}'
    assert [record.body for record in read(row, "data.jsonl")] == [Email("in Rome")]


def test_one_of_several_lists_must_be_named(read):
    content = json.dumps({"train": OBJECTS, "test": OBJECTS[:1]})
    with pytest.raises(IllegalArgumentException, match="train, test with sheet="):
        read(content, "data.json")
    assert len(read(content, "data.json", sheet="test")) == 1


def test_keys_that_differ_in_case_are_two_columns_only_within_one_object(read):
    records = read('{"text": "a b", "N": 1, "n": 2}\n{"Text": "c d", "n": 3}', "a", labelled=False)
    assert [record.cells for record in records] == [["a b", "1", "2"], ["c d", "", "3"]]


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ("__label__a one\n__label__a __label__b two\n", "a", "line 2: .*several labels"),
        ("__label__a one\ntwo\n", "a", "line 2: no label"),
        ('{"text": "a", "label": ["x"]}\n{"text": "b", "label": []}', "a", "line 2: no label"),
        ('{"text": "a", "label": ["x", "y"]}', "a", "line 1: .*several labels"),
        ('[["a", "ham"], 5]', "a.json", "row 2: this is of another kind"),
        ('[\n{"text": "a"},\n{"text" "b"}\n]', "a.json", "line 3: expected"),
        (json.dumps([{str(n): 1} for n in range(17_000)]), "a.json", "more than 16,384 keys"),
        ("% Notes\n@RELATION r\n@attribute text string\n@data\n'a',ham\n", "a.txt", "ARFF.*CSV"),
        ("text\tkind\nstring\tdiscrete\nmeta\tclass\na b\tham\n", "a.tab", "Orange.*rows 2 and 3"),
        ("x\tkind\nc\tlow high\n\tclass\n1\tlow\n", "a.tab", "Orange"),
        (FRAME.to_parquet()[:-30], "a", "cannot read this as Parquet"),
        (gzip.compress(SHAPES["packed twice"]), "a", "packed many times over"),
    ],
    ids=range(12),
)
def test_what_cannot_be_read_right_is_refused_with_its_cure(read, content, name, message):
    with pytest.raises(IllegalArgumentException, match=message):
        read(content, name)


def test_a_gzip_bomb_is_refused_long_before_its_end(read):
    with pytest.raises(IllegalArgumentException, match="more than 100 times its size"):
        read(gzip.compress(b"ham,hello\n" * 1_000_000) * 1000, "ten-gigabytes.csv.gz")


def test_only_a_plain_file_may_be_of_any_length(read, monkeypatch):
    monkeypatch.setattr(streams, "_MAX_UNSIZED_BYTES", 10_000)
    content = b"label,text\n" + b"ham,hello\n" * 2000
    assert len(read(content)) == 2000
    with pytest.raises(IllegalArgumentException, match="save it as a plain file"):
        read(gzip.compress(content), "data.csv.gz")


def workbook(**cells):
    """A table from B2 to C4, and more cells, each with its value and its number format."""
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in [[], [None, "text", "label"], *([None, *pair] for pair in PAIRS[:2])]:
        book.active.append(row)
    for address, (value, number_format) in cells.items():
        book.active[address], book.active[address].number_format = value, number_format
    book.save(saved)
    return saved.getvalue()


@pytest.mark.parametrize("address", ["Z1048576", "XFD1048576"])
def test_a_stray_cell_far_away_is_named(read, address):
    with pytest.raises(IllegalArgumentException, match=f"reaches out to {address}; delete"):
        read(workbook(**{address: ("x", "@")}), "data.xlsx")
    formatted_only = read(workbook(**{address: (None, "0.00")}), "data.xlsx")
    assert [record.source for record in formatted_only] == ["data.xlsx:3", "data.xlsx:4"]


def test_an_impossible_time_is_named_by_its_row(read):
    with pytest.raises(IllegalArgumentException, match="row 4: a date or a time is impossible"):
        read(workbook(D4=(1e20, "[h]:mm:ss")), "data.xlsx")


def test_an_opendocument_sheet_is_read_unless_it_has_a_stray_cell(read):
    def row(*texts, skip=1):
        cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
        gap = f'<table:table-cell table:number-columns-repeated="{skip}"/>'
        return f"<table:table-row>{gap}{''.join(map(cell.format, texts))}</table:table-row>"

    def book(*rows):
        with zipfile.ZipFile(saved := io.BytesIO(), "w") as parts:
            parts.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
            parts.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
            parts.writestr(
                "content.xml", f'<table:table table:name="S">{"".join(rows)}</table:table>'
            )
        return saved.getvalue()

    gap = (
        '<table:table-row table:number-rows-repeated="999997"><table:table-cell/></table:table-row>'
    )
    rows = [row("text", "label"), row(*PAIRS[0]), gap]
    assert [(r.body.content, r.label) for r in read(book(*rows), "a.ods")] == PAIRS[:1]
    with pytest.raises(IllegalArgumentException, match="reaches out to row 1000000"):
        read(book(*rows, row("x", skip=25)), "a.ods")
