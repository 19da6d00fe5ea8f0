"""Whole mails that are easily misread. `right.json` says what must be found in each."""

import json
from pathlib import Path

import pytest

from classifier.readers import message

CASES = Path(__file__).parent / "cases"
RIGHT = json.loads((CASES / "right.json").read_text("utf-8"))


@pytest.mark.parametrize("name", RIGHT)
def test_a_mail_reads_as_its_recipient_sees_it(name):
    content = message.parse((CASES / name).read_bytes()).content
    assert [text for text in RIGHT[name]["must_read"] if text not in content] == []
    assert [text for text in RIGHT[name].get("must_not_read", []) if text in content] == []
