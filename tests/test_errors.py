"""An error carries its problem and the setting that cures it."""

import pickle
import re
from pathlib import Path

import pytest

from classifier import Email, IllegalArgumentException
from classifier.errors import Setting, one_line
from models import RatioFilter

ROOT = Path(__file__).parent.parent


def test_an_error_keeps_its_problem_and_its_setting_on_the_way_from_a_worker():
    with pytest.raises(IllegalArgumentException) as raised:
        RatioFilter([Email("a"), Email("b")], ["{0}", "y"])
    error = pickle.loads(pickle.dumps(raised.value))
    assert error.problem == "which of y, {0} means spam?"
    assert error.settings == [Setting("spam_label")]
    assert str(error) == "which of y, {0} means spam? Name it with spam_label="
    assert one_line(error, lambda setting: "the menu").endswith("Name it with the menu")


def test_only_the_commands_name_flags():
    sources = [*ROOT.glob("classifier/**/*.py"), *ROOT.glob("models/**/*.py")]
    library = [path for path in sources if "cli" not in path.relative_to(ROOT).parts]
    assert [path for path in library if re.search(r"[ \"`]--[a-z]", path.read_text("utf-8"))] == []
