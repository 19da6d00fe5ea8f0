import pytest


@pytest.mark.parametrize(
    ("folder", "answer"),
    [("INBOX", "ham"), ("Work/2024", "ham"), ("INBOX.Spam", "spam"), ("Papierkorb", "trash")],
)
def test_a_folders_name_tells_what_it_holds(run, folder, answer):
    assert run("role", folder).stdout == f"{answer}\n"
