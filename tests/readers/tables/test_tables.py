"""Delimited files, JSON Lines and workbooks."""

import contextlib
import csv
import io
import json
from collections import Counter

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifier import Email, IllegalArgumentException, Row, Weather, readers
from classifier.readers import Options

CLEAN = 'label,text\nham,"See you, at café"\nspam,Win £5 now\nham,NA\nham,\nspam,null\n'
TEXTS = ["See you, at café", "Win £5 now", "NA", "", "null"]
LABELS = ["ham", "spam", "ham", "ham", "spam"]
PAIRS = list(zip(LABELS, TEXTS, strict=True))
BODY = CLEAN.partition("\n")[2]


def written(rows, **dialect):
    stream = io.StringIO()
    csv.writer(stream, **dialect).writerows(rows)
    return stream.getvalue()


@pytest.fixture
def load(tmp_path):
    def read(content, name="data.csv", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        records = list(readers.read(tmp_path / name, Options(**options)))
        if options.get("labelled", True):
            return readers.load(tmp_path / name, Options(**options))
        return [record.body for record in records]

    return read


SAVED = {
    "clean": CLEAN,
    **{name: CLEAN.encode(name) for name in ("utf-8-sig", "utf-16", "cp1252")},
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n,\n"),
    "title": "Inbox export, March\n\n" + CLEAN,
    "padded title": "Inbox export,\nMade:,2024\n" + CLEAN,
    "title, no header": "Inbox export\n" + BODY,
    "no header": BODY,
    "unknown names": "Art,Inhalt\n" + BODY,
    "header repeated": CLEAN.replace("ham,NA", "label,text\nham,NA"),
    "label spellings": CLEAN.replace("spam,null", " Spam ,null").replace("ham,NA", "HAM.,NA"),
    "unquoted comma": CLEAN.replace('"', ""),
    "typed with spaces": "".join(f'{a}, "{b}"\n' for a, b in [("label", "text"), *PAIRS]),
    "fenced": f"```csv\n{CLEAN}```\n",
    "excel hint": "sep=;\n" + written([("label", "text"), *PAIRS], delimiter=";"),
    **{f"by {d!r}": written([("LABEL", "Text"), *PAIRS], delimiter=d) for d in "\t;|"},
    "swapped": written([("text", "label"), *(pair[::-1] for pair in PAIRS)]),
    "swapped, no header": written(pair[::-1] for pair in PAIRS),
    "pandas": written([("", "label", "text"), *((n, *pair) for n, pair in enumerate(PAIRS))]),
    "json lines": "\n".join(json.dumps({"text": b, "Label": a}) for a, b in PAIRS),
    "json array": json.dumps([{"label": a, "text": b or None} for a, b in PAIRS], indent=1),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_table_as_people_save_it_reads_as_the_clean_one(load, form):
    for name in ["data.jsonl" if "json" in form else "data.csv", "data"]:
        assert load(SAVED[form], name) == (list(map(Email, TEXTS)), LABELS)
        assert load(SAVED[form], name, labelled=False) == list(map(Email, TEXTS))


@given(
    st.lists(st.text('ab ,;"\n\r|é'), min_size=1, max_size=6),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_any_texts_that_a_csv_writer_wrote_come_back(load, texts, delimiter, quoting):
    rows = [("label", "text"), *(("ham", text) for text in texts)]
    data, _ = load(written(rows, delimiter=delimiter, quoting=quoting))
    assert [mail.content for mail in data] == texts


@given(st.text('ah1 ,;"\t\n{}[:\0'), st.sampled_from(["a.csv", "a.jsonl", "a"]), st.booleans())
def test_any_file_is_read_or_refused_in_words(load, text, name, labelled):
    with contextlib.suppress(IllegalArgumentException):
        assert load(text, name, labelled=labelled)


def test_a_five_megabyte_cell_is_one_text(load):
    text = "long, line\n" * 500_000
    assert load(written([("label", "text"), ("ham", text), ("spam", "x")]))[0][0] == Email(text)


def test_quotes_in_a_raw_tsv_never_merge_rows(load):
    data, _ = load('ham\t"Open\nspam\tmiddle\nham\tclosed"\n', "data.tsv")
    assert data == [Email('"Open'), Email("middle"), Email('closed"')]


@pytest.mark.parametrize(
    "rows",
    [
        [("spam", "Win"), ("ham", "Hi"), ("spam", "Win")],
        [("spam", "Win"), ("ok", "Hi"), ("ok", "Bye"), ("ok", "Yo")],
        [
            ("review", "a b c"),
            ("review", "d e f"),
            ("ad", "g h i"),
            ("review", "j k l"),
            ("ad", "m n o"),
        ],
        [("ham", "Hi"), ("spam", "message"), ("ham", "text")],
    ],
)
def test_a_first_row_of_data_is_never_taken_for_a_header(load, rows):
    assert load(written(rows)) == ([Email(text) for _, text in rows], [label for label, _ in rows])


@pytest.mark.parametrize("header", ["text,spam", "What did you write to us in that message?,Spam"])
def test_a_column_may_be_named_spam(load, header):
    assert load(f"{header}\nsee you at noon,0\nwin cash right now,1\n")[1] == ["0", "1"]


def test_one_column_is_all_text(load):
    expected = [Email("Hi, there"), Email(""), Email("text me")]
    assert load('text\nHi, there\n""\ntext me\n', labelled=False) == expected


@pytest.mark.parametrize(
    "content",
    [
        "id,size,cost,kind\n1,1234.5,-0.25,a\n2,3,1e3,b\n",
        "id;size;cost;kind\n1;1.234,5;−0,25;a\n2;3;1000;b\n",
        'id,size,cost,kind\n1,"$1,234.50",-25%,a\n2,3,"1,000",b\n',
        "Stock\nkind\tcost\tsize\na\t-,25\t1 234,5\nb\t1000\t3\n",
    ],
)
def test_numbers_as_spreadsheets_write_them(load, content):
    rows = [Row({"size": 1234.5, "cost": -0.25}), Row({"size": 3, "cost": 1000})]
    assert load(content) == (rows, ["a", "b"])


def test_whole_numbers_are_one_label_however_written(load):
    assert load("label,text\n1.0,a\n0,b\n1,c\n0e0,d\n")[1] == ["1", "0", "1", "0"]


def test_a_file_sorted_by_label_still_shows_it(load):
    rows = [(f"some words here {n}", "good" if n < 1500 else "bad", "web") for n in range(2000)]
    assert Counter(load(written([("a", "b", "c"), *rows]))[1]) == {"good": 1500, "bad": 500}


def test_prose_is_told_from_names_in_any_script(load):
    rows = [(f"user{n}", f"今天下午三点开会请准时参加{n}", "ab"[n % 2]) for n in range(10)]
    assert load(written([("作者", "内容", "类别"), *rows]))[0][0] == Email(rows[0][1])


CELLS = {
    "text": lambda n: f"nice stuff {n}",
    "long": lambda n: f"this is a rather longer remark, number {n}",
    "label": lambda n: ["pos", "neg"][n % 2],
    "time": lambda n: f"3/{n % 2 + 1}/2024 10:00:00 AM",
    "address": lambda n: f"a{n}@example.org",
    "json": lambda n: json.dumps({"name": f"some one {n}", "at": "some where else"}),
    "number": lambda n: n * 1.5,
    "person": lambda n: f"Person Number {n}",
    "empty": lambda n: "",
}


def sheet_of(columns):
    """A table from `name=kind` pairs, the kinds being those of CELLS."""
    names, kinds = zip(*(pair.split("=") for pair in columns.split()), strict=True)
    return written([names, *([CELLS[kind](n) for kind in kinds] for n in range(12))])


@pytest.mark.parametrize(
    "columns",
    [
        "Timestamp=time Antwort=text Urteil=label",
        "comment_date=time Feedback=text is_toxic=label",
        "Mail=address Kommentar=text Urteil=label",
        "Antwort=text Comment=empty Urteil=label",
        "user=json Antwort=text Urteil=label",
        "Author=person Antwort=text Urteil=label",
        "Nummer=number Antwort=text Urteil=label Note=number",
        "review_text=text a=number b=number c=number Urteil=label",
        "Feedback=text Sentiment=label 2024=number",
        "0=text 1=label",
    ],
)
def test_training_and_classifying_find_the_same_text_among_other_columns(load, columns):
    texts = [Email(CELLS["text"](n)) for n in range(12)]
    assert load(sheet_of(columns)) == (texts, ["pos", "neg"] * 6)
    for name in "data.csv", "data.txt":
        assert load(sheet_of(columns), name, labelled=False) == texts
    assert load(sheet_of(columns.replace("=label", "=empty")), labelled=False) == texts


@pytest.mark.parametrize(
    ("columns", "setting"),
    [
        ("Product=person Antwort=text Urteil=label", "columns="),
        ("Antwort=text a=number b=number c=number Urteil=label", "columns="),
        ("Comment=label Antwort=long label=label", "columns="),
        ("category=label comment=text sentiment=label", "label="),
        ("Antwort=text Thema=label Kanal=label", "label="),
    ],
)
def test_two_plausible_columns_are_not_guessed_between(load, columns, setting):
    with pytest.raises(IllegalArgumentException, match=setting):
        load(sheet_of(columns))


def test_a_first_row_that_could_be_either_needs_the_header_flag(load):
    rows = [
        ("rare", "this is the only one of its kind"),
        *[("usual", f"one more {n}") for n in range(4)],
    ]
    with pytest.raises(IllegalArgumentException, match="row 1: is this the header"):
        load(written(rows))
    assert load(written(rows), header=0)[1] == ["rare"] + ["usual"] * 4
    assert load(written(rows), header=1)[1] == ["usual"] * 4
    with pytest.raises(IllegalArgumentException, match="no header in row 9"):
        load(written(rows), header=9)


def test_a_lone_column_keeps_its_commas(load):
    texts = [f"Gut, aber sehr teuer {n}" for n in range(9)]
    assert load("\n".join(["Review Text", *texts]), labelled=False) == list(map(Email, texts))
    headless = ["Schnell geliefert, danke", "Review", *texts]
    assert load("\n".join(headless), labelled=False) == list(map(Email, headless))


def test_a_row_cut_short_is_still_classified_with_a_note(load):
    notes = []
    data = load("id,text\n1,hello there\n2\n3,bye now\n", labelled=False, note=notes.append)
    assert data == [Email("hello there"), Email(""), Email("bye now")]
    assert "row 3: no text" in notes[-1]


def test_flags_settle_the_columns_by_name_or_number(load):
    content = "a,b,c,d\nx,one two three,p,four five six\ny,seven eight nine,q,ten 11 12\n"
    data, labels = load(content, label="C", columns=("2", "d"))
    assert (data[0], labels) == (Email("one two three\nfour five six"), ["p", "q"])


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", {}, "no rows"),
        ("label,text\n", {}, "no rows below the header"),
        ("label,text\nham,a\n,b\n", {}, "row 3: no label"),
        ("label,text\nham,a\nNA,b\n", {}, "row 3: no label"),
        ("label,text\n1,a\n#DIV/0!,b\n", {}, "row 3: no label"),
        ("label,text\nham,a\nforgot the label\n", {}, "row 3: text is missing"),
        ("label,text\nham,a\nspam,b\nTotal,\n", {}, "row 4: no row labelled 'total'"),
        ("text,label\na,ham\nb,spam,c\n", {}, "row 3: 3 cells under 2 columns"),
        ('label,text\nham,"a, b\nand so, c\nspam,c\n', {}, "row 2: a quoted cell"),
        ("label,x\na,1\nb,\nb,3\n", {}, "row 3: x holds nothing"),
        ("label,x\na,1\nb,inf\nb,3\n", {}, "row 3: x holds 'inf'"),
        ('label,x\na,"1,234"\nb,5\n', {}, "row 2: 1,234 is 1234 or 1.234"),
        ("label,x,x\na,1,2\nb,3,4\n", {}, "same name"),
        ("text\nhello\n", {}, "label="),
        ("label,class,text\na,b,c\n", {}, r"\(label, class\); name it with label="),
        ("label,text,body\na,b,c\n", {}, r"\(text, body\); name it with columns="),
        (CLEAN, {"label": "nope"}, "one of: label, text"),
        (CLEAN, {"label": "text", "columns": ("text",)}, "same column"),
        (CLEAN, {"encoding": "ascii"}, "encoding="),
    ],
)
def test_a_bad_or_unclear_table_is_refused_with_its_cause(load, content, options, message):
    with pytest.raises(IllegalArgumentException, match=f"data.csv.*{message}"):
        load(content, **options)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no rows"),
        ('{"text": "a"}\n\n{"text"\n', "line 3"),
        ('[{"a": 1}', "line 1"),
        ("[1]", "row 1"),
    ],
)
def test_bad_json_is_refused_with_its_line(load, content, message):
    with pytest.raises(IllegalArgumentException, match=message):
        load(content, "data.jsonl")


def test_a_workbook_is_read_from_the_sheet_that_holds_a_table(load):
    book, saved, notes = openpyxl.Workbook(), io.BytesIO(), []
    book.active.append(["Read me"])
    sheet = book.create_sheet("Data")
    for row in [[], ["Title"], ["label", "text"], [0, "hello"], [1, "win"], [1, 2024]]:
        sheet.append(row)
    book.save(saved)
    data, labels = load(saved.getvalue(), "data.xlsx", note=notes.append)
    assert (data, labels) == ([Email("hello"), Email("win"), Email("2024")], ["0", "1", "1"])
    assert "sheet 'Data'" in notes[0]
    assert "starts in row 3" in notes[1]
    for number in range(20):
        book.active.append([f"note {number}"])
        sheet.append([0, "more"])
    book.save(both := io.BytesIO())
    with pytest.raises(IllegalArgumentException, match="Sheet, Data with sheet="):
        load(both.getvalue(), "data.xlsx")
    assert len(load(both.getvalue(), "data.xlsx", sheet="data")[0]) == 23
    with pytest.raises(IllegalArgumentException, match="not a workbook"):
        load(saved.getvalue()[:200], "data.xlsx")


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("kaggle-spam.csv", {"ham": 4825, "spam": 747}),
        ("sms.tsv", {"ham": 4827, "spam": 747}),
        ("youtube.csv", {"0": 175, "1": 175}),
    ],
)
def test_real_downloads_need_no_flags(corpus, name, counts):
    data, labels = readers.load(corpus("samples") / "tables" / name)
    assert Counter(labels) == counts
    assert data[0].content.startswith(("Go until jurong point, crazy", "Huh, anyway check"))


def test_the_courses_files_need_no_flags(corpus):
    folder = corpus("course") / "data"
    for path in (folder / "emails").iterdir():
        records = list(readers.read(path, Options(labelled=False)))
        with path.open(encoding="utf-8", newline="") as file:
            assert [r.body.content for r in records] == [row[1] for row in csv.reader(file)][1:]
    data, labels = readers.load(folder / "weather/train.csv")
    assert (data[0], labels[0]) == (Weather(9.472222222222221, 0.89, 14.1197), "Partly Cloudy")
    data, labels = readers.load(folder / "songs/test.csv", Options(label="playlist_genre"))
    assert (len(data), len(data[0].getFeatures()), data[0].get("tempo")) == (9999, 13, 130.052)
    for path in (folder / "songs").iterdir():
        with pytest.raises(IllegalArgumentException, match=r"playlist_genre.*label="):
            readers.load(path)
