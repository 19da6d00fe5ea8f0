"""The server's figures: `python -m benchmarks.server [peers] [users]`. It needs Linux.

`peers` needs Debian's spamd, rspamd and redis-server.
"""

import random
import re
import shutil
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import cycle, takewhile
from pathlib import Path

from benchmarks.inbox import learned, mails
from benchmarks.measure import print_table, workspace
from benchmarks.server import servers, usage
from benchmarks.server.clients import Answer, http_request, median, send_all, spamc_request
from classifier.mail import Inbox
from classifier.readers import Record

Mails = Sequence[tuple[str, bytes]]

_CLIENTS = 16
_USERS = 1000
# Every second user has learned this much, and so has a model. The others have only corrections.
_OWN_HAMS, _OWN_SPAMS, _CORRECTIONS = 400, 100, 10
# SpamAssassin is so slow that it gets only every twentieth mail.
_SPAMD_STEP = 20
# Each client's pause between mails on a busy server. Together they send 5 million a day.
_PAUSE_SECONDS = 0.25
# Many times what the training takes on an idle core.
_TRAINING_TIMEOUT_SECONDS = 300
_JUDGED = re.compile(rb"EX_OK\r\nSpam: (?:True|False) ; ")


def peers(train: Mails, test: Mails, work: Path) -> None:
    checks = [spamc_request("CHECK", mail) for _, mail in test]

    def row(name: str, path: Path, requests: list[bytes], judged: re.Pattern[bytes]) -> list[str]:
        alone, _ = send_all(path, requests[::5], 1)
        before = usage.seconds_worked()
        answers, rate = send_all(path, requests, _CLIENTS)
        work = f"{(usage.seconds_worked() - before) / len(answers) * 1000:.2f} ms"
        count = sum(bool(judged.search(answer.reply)) for answer in answers)
        return [name, f"{rate:,.0f}", median(alone), work, f"{count:,} of {len(answers):,}"]

    def rows() -> Iterator[list[str]]:
        with servers.ours(learned(work / "one", train)) as path:
            yield row("`classifier serve`", path, checks, _JUDGED)
        with servers.rspamd(work / "rspamd", train) as path:
            posts = [http_request("/checkv2", mail) for _, mail in test]
            yield row("rspamd, Bayes alone", path, posts, re.compile(b"BAYES_"))
        with servers.spamd() as path:
            yield row("SpamAssassin's spamd, local tests", path, checks[::_SPAMD_STEP], _JUDGED)

    speeds = [f"Mails a second, {_CLIENTS} clients", "Median, one client", "CPU time a mail"]
    print_table(["One store", *speeds, "Judged"], rows())


def users(train: Mails, test: Mails, work: Path) -> None:
    folder = _user_stores(train, work)
    shared = learned(work / "shared", train)

    def checks(numbers: Iterable[int]) -> list[bytes]:
        """The test mails, for these users in turn."""
        pairs = zip(test, cycle(numbers))
        return [spamc_request("CHECK", mail, f"user{number}") for (_, mail), number in pairs]

    active, anyone = checks([0]), checks(range(_USERS))

    def row(name: str, send: Callable[[], tuple[list[Answer], float]]) -> list[str]:
        with usage.watching() as readings:
            answers, rate = send()
        megabytes, files = map(max, zip(*readings, strict=True))
        failed = sum(not _JUDGED.search(answer.reply) for answer in answers)
        speed = [f"{rate:,.0f}", median(answers)]
        return [name, *speed, f"{failed} of {len(answers):,}", f"{megabytes:.0f} MB", f"{files}"]

    def rows(path: Path) -> Iterator[list[str]]:
        for who, requests in [
            ("every user in turn", anyone),
            ("those with only corrections", checks(range(1, _USERS, 2))),
            ("an active user", active),
        ]:
            yield row(f"{_CLIENTS} clients, {who}", partial(send_all, path, requests, _CLIENTS))
        yield row("One client, an active user", partial(send_all, path, active, 1))
        yield row(f"The same, beside {_CLIENTS - 1} others", partial(_beside, path, active, anyone))
        large = Inbox(folder / "large")
        large.learn((Record("", label, mail) for label, mail in [*train, *test]), train=False)
        name = f"The same, while {len(train) + len(test):,} mails train"
        yield row(name, partial(_while_training, path, active, large.directory))

    with servers.ours(shared, "--user-stores", folder / "%u", "--allow-tell") as path:
        speed = ["Mails a second", "Median CHECK"]
        taken = ["Memory of all processes", "Most open files in one"]
        print_table([f"{_USERS:,} users' stores", *speed, "Failed", *taken], rows(path))
    if "classifier: " in (log := shared.with_suffix(".log").read_text()):
        raise RuntimeError(f"the server had trouble: {re.findall('classifier: .*', log)}")


def _user_stores(train: Mails, work: Path) -> Path:
    """A folder of stores, which are copies of two."""
    hams, spams = ([mail for mail in train if mail[0] == label] for label in ("ham", "spam"))
    draw = random.Random(0).sample
    learned(work / "taught", draw(hams, _OWN_HAMS) + draw(spams, _OWN_SPAMS))
    for label, mail in draw(spams, _CORRECTIONS):
        Inbox(work / "corrected").learn([Record("", label, mail)])
    for number in range(_USERS):
        kind = "corrected" if number % 2 else "taught"
        shutil.copytree(work / kind, work / "users" / f"user{number}")
    return work / "users"


def _beside(path: Path, timed: list[bytes], others: list[bytes]) -> tuple[list[Answer], float]:
    """One client's answers, while the other clients each send a mail now and then."""
    done = threading.Event()

    def send_now_and_then(number: int) -> None:
        draw = random.Random(number)
        while not done.wait(draw.expovariate(1 / _PAUSE_SECONDS)):
            if not _JUDGED.search(send_all(path, [draw.choice(others)], 1)[0][0].reply):
                raise RuntimeError("a request failed")

    with ThreadPoolExecutor(_CLIENTS) as pool:
        sending = pool.map(send_now_and_then, range(_CLIENTS - 1))
        try:
            return send_all(path, timed, 1)
        finally:
            done.set()
            list(sending)


def _while_training(path: Path, timed: list[bytes], store: Path) -> tuple[list[Answer], float]:
    """One client's answers, from the TELL that sets off a store's first training to its end."""
    fields = "Message-class: ham\r\nSet: local\r\n"
    send_all(path, [spamc_request("TELL", b"\nNew.", store.name, fields)], 1)
    model, deadline = store / "model", time.monotonic() + _TRAINING_TIMEOUT_SECONDS
    meanwhile = takewhile(
        lambda _: not model.exists() and time.monotonic() < deadline, cycle(timed)
    )
    answered = send_all(path, meanwhile, 1)
    if not model.exists():
        raise RuntimeError("the store was not trained")
    return answered


def main() -> None:
    parts = {part.__name__: part for part in (peers, users)}
    with workspace("tasks") as work:
        train, test = (mails(work / "tasks" / "spamassassin" / half) for half in ("train", "test"))
        random.Random(0).shuffle(test)
        for name in sys.argv[1:] or parts:
            parts[name](train, test, work)


if __name__ == "__main__":
    main()
