"""The time and memory of `filter` and `learn`, on usual, hostile and very much mail."""

import subprocess
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.inbox import hosted, learned
from benchmarks.measure import CLASSIFIER, Run, measure, print_table
from benchmarks.server.clients import send_all, spamc_request

_CAPPED = ["prlimit", "--as=1000000000"]
# What Dovecot gives a command: no environment, and 256 MB of address space.
_AS_DOVECOT = ["env", "-i", "prlimit", f"--as={256 * 2**20}"]
_LEVEL = b"Content-Type: multipart/mixed; boundary=%d.\n\n--%d.\n"
_SCALE = {"ham": 35_000, "spam": 15_000}


def limits(work: Path) -> None:
    store = learned(work / "limits", hosted(work)[0])
    hostile = {
        "A usual mail": hosted(work)[1][0][1],
        "A 50 MB mail": b"Subject: large\n\n" + b"lorem ipsum\n" * 4_200_000,
        "10,000 HTML parts": _LEVEL % (0, 0) + b"Content-Type: text/html\n\nx\n--0.\n" * 10_000,
        "1,000 levels of nesting": b"".join(_LEVEL % (n, n) for n in range(1000)) + b"\nx",
    }
    packer = zlib.compressobj(9)
    first, more = (packer.compress(bytes(10**6)) + packer.flush(zlib.Z_FULL_FLUSH) for _ in "12")
    command = [*_CAPPED, CLASSIFIER, "filter", "--store", str(store)]
    with server(store) as path:
        rows = [
            (name, str(measure(command, raw)), f"{check(path, raw):.2f} s")
            for name, raw in hostile.items()
        ]
        seconds = check(path, first + more * 4000, "Compress: zlib\r\n")
    rows.append(("A request that unpacks to 4 GB", "", f"{seconds:.2f} s, refused"))
    print_table(["Under a 1 GB memory cap", "`filter`", "`serve`"], rows)


def scale(work: Path) -> None:
    train, test = hosted(work)
    store, maildir = work / "scale", work / "Maildir"
    for label, folder in [("ham", maildir / "cur"), ("spam", maildir / ".Junk/cur")]:
        raws = [raw for each, raw in train if each == label]
        folder.mkdir(parents=True)
        for number in range(_SCALE[label]):
            raw = raws[number % len(raws)] + b"\ncopy %d\n" % number
            (folder / f"{number}.{label}:2,S").write_bytes(raw)

    def rows() -> Iterator[tuple[str, Run]]:
        learn = [CLASSIFIER, "learn", "--store", str(store)]
        yield "Learning a Maildir of 50,000 mails", measure([*learn, maildir], repeat=1)
        yield "A nightly `learn`, with nothing changed", measure([*learn, maildir])
        for number, (label, raw) in enumerate(test[::30]):
            (maildir / (".Junk" * (label == "spam")) / f"cur/new{number}:2,S").write_bytes(raw)
        yield "A nightly `learn`, with 101 new mails", measure([*learn, maildir], repeat=1)
        one = [measure([*_AS_DOVECOT, *learn, f"--{x}"], raw, repeat=1) for x, raw in test[1::400]]
        yield "Learning one mail as Dovecot does, slowest", max(one, key=lambda run: run.seconds)
        yield "`filter`", filter_run(store, test[2][1])
        yield "`status`", measure([CLASSIFIER, "status", "--store", store])
        yield "`backup`", measure([CLASSIFIER, "backup", work / "tar", "--store", store], repeat=1)
        yield "`rebuild`", measure([CLASSIFIER, "rebuild", "--store", store], repeat=1)

    print_table(["With 50,000 mails", "Time and memory"], rows())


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


def check(path: Path, body: bytes, fields: str = "") -> float:
    """The seconds that one CHECK takes, from connecting to the reply's end."""
    (answer,), _ = send_all(path, [spamc_request("CHECK", body, fields=fields)], clients=1)
    return answer.seconds
