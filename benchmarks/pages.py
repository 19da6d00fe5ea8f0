"""How long the lab's pages take to answer, over HTTP: `python -m benchmarks.pages`."""

import statistics
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode, urlsplit

from benchmarks.measure import CLASSIFIER, print_table, workspace
from classifier import registry

REPEAT = 15

#: A path, and the form to post to it, if any.
Request = tuple[str, dict[str, str] | None]


@contextmanager
def running_lab(texts: Path) -> Iterator[HTTPConnection]:
    """A connection to a fresh `classifier lab`."""
    command = [CLASSIFIER, "lab", "--port", "0", "--texts", str(texts)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout is not None
            (url,) = (word for word in process.stdout.readline().split() if "://" in word)
            yield HTTPConnection(urlsplit(url).netloc)
        finally:
            process.terminate()


def requests(texts: Path) -> dict[str, Request]:
    """What a student asks of the lab, by name."""
    speech = (texts / "state-of-the-union-2007.txt").read_text()
    letters = {"sample": "hamlet.txt", "style": "letter", "k": "4"}
    return {
        "Data set, new threshold": ("/?threshold=1e5", None),
        "Data set, find a threshold": ("/?find=ham", None),
        **{
            f"3 kB of text, `{name}`": ("/text", {"text": speech[:3000], "classifier": name})
            for name in registry.BUILT_IN
        },
        "Poisoning": ("/poisoning?spams=2000", None),
        "150 words from a pasted speech": ("/generator", {"text": speech}),
        "800 letters from Hamlet": ("/generator", letters),
        "Paper": ("/paper", {"author": "A. Student"}),
    }


def milliseconds(lab: HTTPConnection, request: Request) -> list[float]:
    """The times of REPEAT answers. Raises RuntimeError on a refusal."""
    path, form = request
    method, body = ("GET", None) if form is None else ("POST", urlencode(form))
    times = []
    for _ in range(REPEAT):
        started = time.perf_counter()
        lab.request(method, path, body, {"Content-Type": "application/x-www-form-urlencoded"})
        response = lab.getresponse()
        response.read()
        times.append(1000 * (time.perf_counter() - started))
        if response.status != 200:
            raise RuntimeError(f"{path} answered {response.status}")
    return times


def rows(texts: Path) -> Iterator[list[str]]:
    """For each request, its median and its slowest time, the first answer included."""
    with running_lab(texts) as lab:
        for name, request in requests(texts).items():
            times = milliseconds(lab, request)
            yield [name, f"{statistics.median(times):.0f} ms", f"{max(times):.0f} ms"]


def main() -> None:
    with workspace("samples") as folder:
        print_table(["Page", "Median", "Slowest"], rows(folder / "samples" / "texts"))


if __name__ == "__main__":
    main()
