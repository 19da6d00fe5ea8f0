import pytest

from classifier import DataLoader, Email, IllegalArgumentException, Row, Weather


def load(tmp_path, text, index=0, converter=Email.toClassifiable):
    (tmp_path / "data.csv").write_text(text, encoding="utf-8")
    return DataLoader(tmp_path / "data.csv", index, converter)


def test_rows_keep_their_order_below_any_header(tmp_path):
    loader = load(tmp_path, 'a,b\nx,"one, two"\n\ny,three, four\n,£5\n')
    assert loader.getData() == [Email("one, two"), Email("three, four"), Email("£5")]
    assert loader.getLabels() == ["x", "y", ""]


def test_the_first_row_is_the_header_whatever_it_holds(tmp_path):
    assert load(tmp_path, "ham,one\nspam,two\nham,three\n").getLabels() == ["spam", "ham"]


def test_a_seeded_shuffle_repeats_and_keeps_the_pairs(tmp_path):
    text = "label,text\n" + "".join(f"l{n},l{n}\n" for n in range(30))
    one, other, plain = (load(tmp_path, text) for _ in range(3))
    one.shuffle(7)
    other.shuffle(7)
    assert one.getLabels() == other.getLabels() != plain.getLabels()
    assert [mail.content for mail in one.getData()] == one.getLabels()


def test_converters_get_decimal_points_from_a_file_with_commas(tmp_path):
    loader = load(tmp_path, "label;x\na;1,5\nb;2\n", 0, lambda row: Row({"x": float(row[1])}))
    assert loader.getData() == [Row({"x": 1.5}), Row({"x": 2})]


@pytest.mark.parametrize(
    ("index", "converter", "cause"),
    [(5, Email.toClassifiable, "too few cells"), (0, Weather.toClassifiable, "7 cells")],
)
def test_a_bad_row_is_named_by_its_number(tmp_path, index, converter, cause):
    with pytest.raises(IllegalArgumentException, match=f"row 2: .*{cause}"):
        load(tmp_path, "label,text\nham,hello\n", index, converter)
