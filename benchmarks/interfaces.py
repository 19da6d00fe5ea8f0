"""Every classifier and the generator, through every interface, at three sizes, beside a peer."""

import os
import re
import statistics
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from urllib.parse import urlencode

from benchmarks import generator, inbox, pages
from benchmarks.inbox import speed
from benchmarks.measure import CLASSIFIER, Command, Run, measure, print_table, workspace
from benchmarks.serving import milliseconds, serving
from benchmarks.tables import enlarged, rows

MESSAGE = "Please send me the figures before the meeting on Friday"
#: The scikit-learn script that each classifier stands beside. Naive Bayes is its fastest.
PEERS = {"tree": "tree", "cart": "pruned", "bayes": "bayes", "ratio": "bayes", "ngram": "bayes"}

_PEER = [sys.executable, "-m", "benchmarks.with_sklearn"]
_CLASSES = [sys.executable, "-m", "benchmarks.with_classes"]

Table = Iterator[list[str]]


def row(what: str, how: str, ours: Sequence[Run], peer: Sequence[Run] = ()) -> list[str]:
    """Each run's time and memory, and how many times as fast as the peer's it is."""
    cells = list(map(str, ours))
    for index, theirs in enumerate(peer):
        cells[index] += f" ({theirs.seconds / ours[index].seconds:.2g}×)"
    return [what, how, *cells]


def classifiers(task: Path) -> Table:
    """Classify one message with a saved model; train and test on the task, and on ten times it."""
    sizes = [[enlarged(task / f"{part}.csv", n) for part in ("train", "test")] for n in (1, 10)]
    one = task / "one.csv"
    one.write_text(f"text\n{MESSAGE}\n")

    def timed(single: Command, job: Callable[[Path, Path], Command], *typed: str) -> list[Run]:
        first, rest = (answers.encode() for answers in typed or ("", ""))
        return [
            measure(single, first),
            measure(job(*sizes[0]), rest),
            measure(job(*sizes[1]), rest, 1),
        ]

    def peer(kind: str) -> list[Run]:
        measure([*_PEER, kind, *sizes[0], task / "pickle"], repeat=1)
        return timed([*_PEER, task / "pickle", MESSAGE], lambda a, b: [*_PEER, kind, a, b])

    def ours(name: str) -> dict[str, list[Run]]:
        model = task / name
        measure([CLASSIFIER, "train", sizes[0][0], "-c", name, "-m", model], repeat=1)
        return {
            "class": timed(
                [*_CLASSES, "classify", model, MESSAGE],
                lambda a, b: [*_CLASSES, "evaluate", name, a, b],
            ),
            "menu": timed(
                [CLASSIFIER, "menu"],
                lambda a, b: [CLASSIFIER, "menu", "-c", name, "--train", a, "--test", b],
                f"2\n{model}\n1\n{one}\n4\n",
                "1\n2\n4\n",
            ),
            "command": timed(
                [CLASSIFIER, "classify", "-m", model, "--text", MESSAGE],
                lambda a, b: [CLASSIFIER, "evaluate", b, "--train", a, "-c", name],
            ),
        }

    for kind in dict.fromkeys(PEERS.values()):
        theirs = peer(kind)
        yield row(f"*scikit-learn {kind}*", "script", theirs)
        for name in (name for name in PEERS if PEERS[name] == kind):
            for how, runs in ours(name).items():
                yield row(f"`{name}`", how, runs, theirs)


def mail(corpus: Path, work: Path, texts: Sequence[str]) -> Table:
    raws = [b"From: a@example.org\nSubject: Figures\n\n" + text.encode() for text in texts]
    store = inbox.learned(work / "store", inbox.mails(corpus / "train"))
    bogofilter = ["bogofilter", "-C", "-d", str(work / "bogofilter")]
    for flag, label in [("-n", "ham"), ("-s", "spam")]:
        measure([*bogofilter, flag, "-B", *(corpus / "train" / label).iterdir()], repeat=1)
    theirs = [measure([*bogofilter, "-p", "-e"], raw, repeat=9) for raw in raws]
    yield row("*bogofilter*", "filter", theirs)
    yield row("`ngram`", "filter", [speed.filter_run(store, raw) for raw in raws], theirs)
    with speed.server(store) as path:
        runs = [_served([speed.check(path, raw) for _ in range(99)]) for raw in raws]
    yield row("`ngram`", "server", runs, theirs)


def lab(folder: Path, texts: Sequence[str], samples: Sequence[Path]) -> Table:
    forms = {
        f"`{name}`": [("/text", {"text": text, "classifier": name}) for text in texts]
        for name in PEERS
    }
    forms["generator"] = [("/generator", {"text": path.read_text()}) for path in samples]
    with serving([CLASSIFIER, "lab", "--port", "0", "--texts", folder]) as server:

        def answers(path: str, form: dict[str, str]) -> Run:
            body = urlencode(form)
            times = [milliseconds(server, path, body, pages.FORM) for _ in range(pages.REPEAT)]
            return _served([each / 1000 for each in times])

        for what, asked in forms.items():
            yield row(what, "page", [answers(*each) for each in asked])


def generating(samples: Sequence[Path]) -> Table:
    theirs = list(map(generator.markovify, samples))
    yield row("*markovify*", "script", theirs)
    scripts = [measure([*_CLASSES, "generate", path, str(generator.WORDS)]) for path in samples]
    yield row("generator", "class", scripts, theirs)
    yield row("generator", "command", list(map(generator.ours, samples)), theirs)


def _served(seconds: Sequence[float]) -> Run:
    """The median of a running server's answers, and its peak memory so far."""
    server = Path(f"/proc/self/task/{os.getpid()}/children").read_text().split()[-1]
    (kilobytes,) = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{server}/status").read_text())
    return Run(statistics.median(seconds), int(kilobytes) / 1024, "")


def table(work: Path) -> Table:
    task = work / "tasks/enron4"
    prose = " ".join(text for label, text in rows(task / "test.csv") if label == "ham")
    texts = [MESSAGE, prose[:3000], prose[:30_000]]
    samples = [generator.write_sample(work, size) for size in (3000, 200_000, 2_000_000)]
    yield from classifiers(task)
    yield from mail(work / "tasks/spamassassin", work, texts)
    yield from generating(samples)
    yield from lab(work / "samples/texts", texts, samples)


def main() -> None:
    with workspace("tasks", "samples") as work:
        print_table(["What", "Through", "One message", "Usual", "Ten times that"], table(work))


if __name__ == "__main__":
    main()
