"""Tables of kinds that are easy to misread. `right.json` says what each holds."""

import json
from collections import Counter
from pathlib import Path

import pytest

from classifier import readers
from classifier.readers import Options

CASES = Path(__file__).parent / "cases"
RIGHT = json.loads((CASES / "right.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", RIGHT)
def test_a_table_reads_right_with_no_flags(name):
    data, labels = readers.load(CASES / name)
    right, texts = RIGHT[name], "\0".join(point.content for point in data)
    assert (len(data), Counter(labels)) == (right["count"], right["labels"])
    assert all(wanted in texts for wanted in right.get("must_read", []))
    assert not any(unwanted in texts for unwanted in right.get("must_not_read", []))
    assert [each.body for each in readers.read(CASES / name, Options(labelled=False))] == data
