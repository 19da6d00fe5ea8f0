"""Headers, subjects, stray separators, places, and sheets that are partly labelled."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifier import IllegalArgumentException, Row
from classifier.modelfile import Columns

TEXTS = [f"this is remark number {n} of several" for n in range(8)]
PARTLY = {"labelled": False, "partly_labelled": True}


def table(header, row, rows=8):
    """Lines made from a template, in which `text` and `label` vary."""
    made = (row.format(n=n, text=TEXTS[n % 8], label=["ok", "toxic"][n % 2]) for n in range(rows))
    return "\n".join([header, *made]) + "\n"


def contents(records):
    return [record.body.content for record in records]


def test_places_are_rows_as_a_spreadsheet_numbers_them(read):
    content = 'sep=,\nlabel,text\nham,"two\nlines"\n\nspam,b\n'
    assert [record.source for record in read(content)] == ["data.csv:2", "data.csv:4"]
    with pytest.raises(IllegalArgumentException, match="row 5: no label"):
        read(content + ",c\n")
    with pytest.raises(IllegalArgumentException, match="row 5: a quoted cell"):
        read(content + 'ham,"open\nand on\n')
    assert len(read('"A title\nof two lines"\nx,y\nham,a\n', header=2)) == 1


@pytest.mark.parametrize("names", ["Subject,Body", "title,text", "Betreff,Inhalt"])
def test_a_subject_is_read_with_its_body(read, names):
    content = table(f"{names},label", "About item {n},{text},{label}")
    for labelled in True, False:
        assert contents(read(content, labelled=labelled))[1] == f"About item 1\n{TEXTS[1]}"


def test_a_subject_that_is_a_category_is_not(read):
    assert contents(read(table("subject,text,label", "{label}news,{text},{label}"))) == TEXTS


@pytest.mark.parametrize("header", ["text,toxic", "Comment,OK", "A title\ntext,toxic"])
def test_a_column_may_be_named_for_one_of_its_labels(read, header):
    assert contents(read(table(header, "{text},{label}"))) == TEXTS
    assert len(read(table(header, "hi {n},{label}"))) == 8


@pytest.mark.parametrize(
    ("header", "row"),
    [("Teks", "{text}"), ("Isi pesan", "{text}, ya"), ("Teks,toxic", "{text},{label}")],
)
def test_a_doubtful_first_row_is_named_unless_the_model_knows_it(read, header, row):
    content = table(header, row)
    with pytest.raises(IllegalArgumentException, match="row 1: is this the header"):
        read(content, labelled=False)
    known = Columns((header.partition(",")[0],), None, "text")
    found = read(content, labelled=False, remembered=known)
    assert [text.removesuffix(", ya") for text in contents(found)] == TEXTS


@pytest.mark.parametrize("first", ["Thanks!", "this one is as long as any"])
def test_a_first_row_that_is_plainly_a_text_is_data(read, first):
    assert contents(read(table(first, "{text}"), labelled=False)) == [first, *TEXTS]


def test_a_first_label_that_is_spelled_oddly_or_is_rare_loses_no_row(read):
    rows = "".join(f"{TEXTS[n]},{['ham', 'spam'][n % 2]}\n" for n in range(8))
    assert len(read(f"win it now,Spam.\n{rows}")) == 9
    with pytest.raises(IllegalArgumentException, match="is this the header"):
        read(table("just as long,rare", "remark number {n},{label}"))


def test_one_word_above_short_texts_is_doubtful_too(read):
    with pytest.raises(IllegalArgumentException, match="row 1: is this the header"):
        read("Teks\nbagus\njelek sekali\n", labelled=False)


def test_links_in_a_column_named_text_are_the_texts(read):
    found = read(table("text,lang", "http://a.example/{n},en"), labelled=False)
    assert contents(found)[1] == "http://a.example/1"


def test_the_spilled_ends_of_texts_are_no_second_text(read):
    content = table("v2,,", "{text},,") + "one more, with a rather long end to it,\n"
    found = read(content, labelled=False, header=1, remembered=Columns(("text",), None, "text"))
    assert contents(found) == [*TEXTS, "one more, with a rather long end to it"]


def test_a_stray_quote_in_a_lone_column_is_text(read):
    found = read('text\n"Hi" she said, twice\n"a, b"\nbye\n', labelled=False)
    assert contents(found) == ['"Hi" she said, twice', "a, b", "bye"]


@given(
    st.lists(st.text('ab "#', max_size=8), min_size=1, max_size=3),
    st.sampled_from(",;|\t"),
    st.sampled_from(["label#text", "text#label", "id#text#label"]),
)
def test_stray_quotes_and_separators_belong_to_the_text_in_any_column(read, odd, mark, header):
    texts = [*TEXTS, *(f'"we "said {text} so'.replace("#", mark) for text in odd), *TEXTS]
    rows = ({"id": str(n), "text": t, "label": "xy"[n % 2]} for n, t in enumerate(texts))
    lines = [mark.join(row[name] for name in header.split("#")) for row in rows]
    records = read("\n".join([header.replace("#", mark), *lines]))
    assert contents(records) == texts
    assert [record.label for record in records] == ["xy"[n % 2] for n in range(len(texts))]


def test_two_stray_quotes_do_not_merge_the_rows_between_them(read):
    content = 'label,text\nham,"open\nspam,middle\nham,closed"\nspam,last\n'
    assert contents(read(content)) == ['"open', "middle", 'closed"', "last"]


def test_one_bad_quote_in_a_quoted_file_spoils_no_other_cell(read):
    records = read('"label","text"\n"ham","a, b"\n"spam","5" disk"\n"ham","c"\n')
    assert [record.cells for record in records] == [
        ["ham", "a, b"],
        ["spam", '5" disk'],
        ["ham", "c"],
    ]


def test_a_surplus_separator_that_two_columns_could_own_is_refused(read):
    content = table("author,text,label", "Person Number {n},{text},{label}")
    with pytest.raises(IllegalArgumentException, match="row 10: 4 cells under 3 columns"):
        read(content + "Doe, Jo,hello there,ok\n")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Выиграйте приз прямо сейчас, позвоните нам", "cp1251"),
        ("Ödülünüzü şimdi alın, ücretsiz kazanç için çağırın", "cp1254"),
        ("今天下午三点开会请准时参加谢谢大家", "gbk"),
        ("今日の午後三時に会議がありますので参加してください", "cp932"),
        ("Déjà reçu, merci à vous et bonne journée", "cp1252"),
    ],
)
def test_a_legacy_encoding_is_found_and_named(read, text, encoding):
    notes = []
    records = read(table("label;text", f"{{label}};{text}").encode(encoding), note=notes.append)
    assert contents(records) == [text] * 8
    assert f"read as {encoding.replace('gbk', 'gb18030')}" in notes[0]


def test_unicode_needs_no_note(read):
    for encoding in "ascii", "utf-8", "utf-8-sig", "utf-16":
        notes = []
        read("label,text\nham,café\n".encode(encoding, "replace"), note=notes.append)
        assert notes == ["data.csv: labels from label, text from text"]


@pytest.mark.parametrize("name", ["label", "Urteil"])
def test_a_few_labels_far_down_are_found(read, name):
    content = table(f"id,text,{name}", "{n},{text},", rows=3000)
    labelled = [f"{n},{TEXTS[0]},{label}\n" for n, label in enumerate("ababab?")]
    records = read(content + "".join(labelled) + "7,cut short\n", **PARTLY)
    assert [record.label for record in records] == [None] * 3000 + [*"ababab", None, None]
    assert (records[-1].cells, records[-1].layout.label) == (["7", "cut short", ""], 2)


@pytest.mark.parametrize("last", ["", "ok"])
def test_a_named_label_column_may_be_nearly_or_wholly_empty(read, last):
    records = read(table("text,label", "{text},") + f"one more,{last}\n", **PARTLY)
    assert [record.label for record in records] == [None] * 8 + [last or None]


def test_a_full_column_is_not_taken_for_the_one_being_filled_in(read):
    content = table("category,text,mine", "{label},{text},") + table("", "ok,{text},{label}")
    with pytest.raises(IllegalArgumentException, match=r"\(category, mine\); name it with label="):
        read(content, **PARTLY)


def test_a_models_answers_are_neither_labels_nor_data(read):
    header = "x,Urteil,predicted,probability,next_step"
    records = read(table(header, "{n}.5,{label},spam,0.{n},check this label"))
    assert (records[1].body, records[1].label) == (Row({"x": 1.5}), "toxic")
    assert read(table("probability,label", "0.{n},{label}"))[1].body == Row({"probability": 0.1})
