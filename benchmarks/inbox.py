"""The inbox filter's figures: `python -m benchmarks.inbox [cutoffs] [speed] [limits] [scale]`."""

import random
import re
import socket
import statistics
import subprocess
import sys
import time
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from benchmarks.measure import CLASSIFIER, Run, measure, print_table, workspace
from classifier.mail import Inbox, Judge
from classifier.mail.store.stored_mail import to_stored
from classifier.readers import Record, message

Mail = tuple[str, bytes]

_CAPPED = ["prlimit", "--as=1000000000"]
_FROM = b"From - Mon Jan  1 00:00:00 2024\n"
_LEVEL = b"Content-Type: multipart/mixed; boundary=%d.\n\n--%d.\n"
# Small training sets vary, so each is drawn this many times.
_DRAWS = 10


def mails(folder: Path) -> list[Mail]:
    """The labelled mails in a folder with `ham` and `spam` in it."""
    return [(path.parent.name, path.read_bytes()) for path in sorted(folder.glob("*/*"))]


def by_date(labelled: Sequence[Mail]) -> tuple[list[Mail], list[Mail]]:
    """The older half and the newer half."""
    ordered = sorted(labelled, key=lambda mail: to_stored(mail[1]).sent)
    return ordered[: len(ordered) // 2], ordered[len(ordered) // 2 :]


def learned(store: Path, training: Sequence[Mail]) -> Path:
    """A new store that has learned the mails."""
    Inbox(store).learn(Record("", label, raw) for label, raw in training)
    return store


def filter_run(store: Path, raw: bytes) -> Run:
    """One whole `classifier filter` process."""
    return measure([CLASSIFIER, "filter", "--store", store], raw, repeat=9)


@contextmanager
def server(store: Path) -> Iterator[Path]:
    """The socket of a `classifier serve` that has 1 GB of memory."""
    path = store / "spamd.sock"
    command = [*_CAPPED, CLASSIFIER, "serve", "--store", str(store), "--socket", str(path)]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
        try:
            if not (process.stderr and process.stderr.readline().startswith(b"Listening")):
                raise RuntimeError("the server did not start")
            yield path
        finally:
            process.terminate()


def check(path: Path, body: bytes, fields: bytes = b"") -> tuple[float, bytes]:
    """The seconds that one CHECK takes, from connecting to the reply's end, and the reply."""
    request = b"CHECK SPAMC/1.5\r\n%sContent-length: %d\r\n\r\n%s" % (fields, len(body), body)
    started = time.perf_counter()
    with socket.socket(socket.AF_UNIX) as client:
        client.connect(str(path))
        client.sendall(request)
        reply = b"".join(iter(lambda: client.recv(4096), b""))
    return time.perf_counter() - started, reply


def server_times(store: Path, raws: Sequence[bytes]) -> list[float]:
    """The seconds that a warm server takes for each mail, sent one after another."""
    with server(store) as path:
        answers = [check(path, raw) for raw in raws]
    if not all(b"EX_OK" in reply for _, reply in answers):
        raise RuntimeError("the server refused a mail")
    return [seconds for seconds, _ in answers]


def bogofilter_times(corpus: Path, work: Path, raws: Sequence[bytes]) -> list[float]:
    """The seconds that one bogofilter process takes for each mail, after the training half."""
    command = ["bogofilter", "-C", "-d", str(work / "bogofilter")]
    for flag, label in [("-n", "ham"), ("-s", "spam")]:
        subprocess.run([*command, flag, "-B", *(corpus / "train" / label).iterdir()], check=True)
    times = []
    for raw in raws:
        started = time.perf_counter()
        if subprocess.run(command, input=raw).returncode > 2:
            raise RuntimeError("bogofilter failed")
        times.append(time.perf_counter() - started)
    return times


def cutoffs(corpus: Path, work: Path) -> None:
    train, test = mails(corpus / "train"), mails(corpus / "test")
    hams, spams = ([mail for mail in train if mail[0] == label] for label in ("ham", "spam"))
    draw = random.Random(0).sample
    cases = {
        "The training half": [(train, test)],
        "20 hams, 20 spams": [(draw(hams, 20) + draw(spams, 20), test) for _ in range(_DRAWS)],
        "2,000 hams, 20 spams": [(draw(hams, 2000) + draw(spams, 20), test) for _ in range(_DRAWS)],
        "The older half, by date": [by_date(train + test)],
    }

    def row(name: str) -> list[str]:
        runs = [verdicts(work / f"{name} {n}", *case) for n, case in enumerate(cases[name])]
        totals = Counter(label for label, _ in cases[name][0][1])
        columns = [
            ([run["ham", "spam"] for run in runs], totals["ham"]),
            ([totals["spam"] - run["spam", "spam"] for run in runs], totals["spam"]),
            ([run["ham", "unsure"] + run["spam", "unsure"] for run in runs], totals.total()),
        ]
        spans = ((sorted({min(counts), max(counts)}), total) for counts, total in columns)
        return [name, *(f"{' to '.join(map(str, span))} of {total:,}" for span, total in spans)]

    print_table(["After learning", "Ham flagged", "Spam not flagged", "Unsure"], map(row, cases))


def verdicts(store: Path, train: Sequence[Mail], test: Sequence[Mail]) -> Counter[tuple[str, str]]:
    """(true label, verdict) -> the count in `test`, from a new store that has learned `train`."""
    with Judge(learned(store, train)) as judge:
        return Counter((label, judge.verdict(raw).label) for label, raw in test)


def speed(corpus: Path, work: Path) -> None:
    store = learned(work / "speed", mails(corpus / "train"))
    raws = [raw for _, raw in mails(corpus / "test")]
    started = time.process_time()
    for raw in raws:
        message.parse(raw)
    rows = [("Reading a mail, mean", f"{(time.process_time() - started) / len(raws) * 1e6:.0f} µs")]
    rows.append(("`filter`, whole process", str(filter_run(store, raws[0]))))
    for name, times in [
        ("Warm `serve`, CHECK", server_times(store, raws)),
        ("One bogofilter process a mail", bogofilter_times(corpus, work, raws)),
    ]:
        rate = len(times) / sum(times)
        rows.append((name, f"median {statistics.median(times) * 1e3:.2f} ms, {rate:,.0f} mails/s"))
    print_table(["Job", "Time"], rows)


def limits(corpus: Path, work: Path) -> None:
    store = learned(work / "limits", mails(corpus / "train"))
    hostile = {
        "A 50 MB mail": b"Subject: large\n\n" + b"lorem ipsum\n" * 4_200_000,
        "10,000 HTML parts": _LEVEL % (0, 0) + b"Content-Type: text/html\n\nx\n--0.\n" * 10_000,
        "1,000 levels of nesting": b"".join(_LEVEL % (n, n) for n in range(1000)) + b"\nx",
    }
    packer = zlib.compressobj(9)
    first, more = (packer.compress(bytes(10**6)) + packer.flush(zlib.Z_FULL_FLUSH) for _ in "12")
    command = [*_CAPPED, CLASSIFIER, "filter", "--store", str(store)]
    with server(store) as path:
        rows = [
            (name, str(measure(command, raw)), f"{check(path, raw)[0]:.2f} s")
            for name, raw in hostile.items()
        ]
        seconds, _ = check(path, first + more * 4000, b"Compress: zlib\r\n")
    rows.append(("A request that unpacks to 4 GB", "", f"{seconds:.2f} s, refused"))
    print_table(["Under a 1 GB memory cap", "`filter`", "`serve`"], rows)


def scale(corpus: Path, work: Path) -> None:
    train, test = mails(corpus / "train"), mails(corpus / "test")

    def copies(label: str, count: int) -> Iterator[bytes]:
        """The mails of a label over and over, each time with a new identity."""
        raws = [re.sub(rb"\AFrom .*\n", b"", raw) for each, raw in train if each == label]
        for number in range(count):
            yield _FROM + raws[number % len(raws)] + b"\ncopy %d\n\n" % number

    def rows() -> Iterator[tuple[str, object]]:
        store, box = work / "scale", work / "mbox"
        learn = [CLASSIFIER, "learn", "--store", str(store)]
        for label, count in [("ham", 35_000), ("spam", 15_000)]:
            with box.open("wb") as file:
                file.writelines(copies(label, count))
            run = measure([*learn, f"--{label}", box], repeat=1)
        yield "Learning 15,000 spams after 35,000 hams", run
        runs = [measure([*learn, f"--{label}"], raw, repeat=1) for label, raw in test[::400]]
        yield "Learning one mail with 50,000 stored, slowest", max(runs, key=lambda r: r.seconds)
        yield "`filter` with 50,000 stored", filter_run(store, test[1][1])
        yield "`rebuild` of 50,000", measure([CLASSIFIER, "rebuild", "--store", store], repeat=1)
        for megabytes in (100, 1000):
            with box.open("wb") as file:
                for raw in copies("ham", megabytes * 1000):
                    if file.write(raw) and file.tell() >= megabytes * 10**6:
                        break
            run = measure([CLASSIFIER, "classify", "--store", store, box], repeat=1)
            yield f"`classify` of a {megabytes:,} MB mbox, {run.output.count(chr(10)):,} mails", run

    print_table(["Job", "Time and memory"], rows())


def main() -> None:
    parts = {part.__name__: part for part in (cutoffs, speed, limits, scale)}
    with workspace("tasks") as work:
        for name in sys.argv[1:] or parts:
            parts[name](work / "tasks" / "spamassassin", work)


if __name__ == "__main__":
    main()
