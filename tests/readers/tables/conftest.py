import pytest

from classifier import readers
from classifier.readers import Options


@pytest.fixture
def read(tmp_path, monkeypatch):
    """Call with a file's content, name and options to get its records."""
    monkeypatch.chdir(tmp_path)

    def records(content, name="data.csv", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return list(readers.read(name, Options(**options)))

    return records
