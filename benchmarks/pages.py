"""How long the lab's pages take to answer, over HTTP: `python -m benchmarks.pages`."""

import statistics
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urlencode

from benchmarks.measure import CLASSIFIER, print_table, workspace
from benchmarks.serving import milliseconds, serving
from classifier import registry

REPEAT = 15
FORM = "application/x-www-form-urlencoded"


def requests(texts: Path) -> dict[str, tuple[str, dict[str, str]]]:
    """What a student asks of the lab, by name: a path, and the form to post to it."""
    speech = (texts / "state-of-the-union-2007.txt").read_text()
    letters = {"sample": "hamlet.txt", "style": "letter", "k": "4"}
    return {
        "Data set, new threshold": ("/", {"threshold": "1e5"}),
        "Data set, find a threshold": ("/", {"find": "ham"}),
        **{
            f"3 kB of text, `{name}`": ("/text", {"text": speech[:3000], "classifier": name})
            for name in registry.BUILT_IN
            if not registry.get(name).only_when_named
        },
        "Poisoning": ("/poisoning", {"spams": "2000"}),
        "150 words from a pasted speech": ("/generator", {"text": speech}),
        "800 letters from Hamlet": ("/generator", letters),
        "Paper": ("/paper", {"author": "A. Student"}),
    }


def rows(texts: Path) -> Iterator[list[str]]:
    """For each request, its median and its slowest time, the first answer included."""
    with serving([CLASSIFIER, "lab", "--port", "0", "--texts", texts]) as lab:
        for name, (path, form) in requests(texts).items():
            times = [milliseconds(lab, path, urlencode(form), FORM) for _ in range(REPEAT)]
            yield [name, f"{statistics.median(times):.0f} ms", f"{max(times):.0f} ms"]


def main() -> None:
    with workspace("samples") as folder:
        print_table(["Page", "Median", "Slowest"], rows(folder / "samples" / "texts"))


if __name__ == "__main__":
    main()
