"""The IMAP figures: `python -m benchmarks.imap [sweep] [connect] [idle]`. It needs Linux.

It needs Debian's dovecot-imapd, isync, isbg, spamd and spamc. The mail is `spamassassin`'s, as a
hosted mailbox would have received it.
"""

import base64
import random
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from benchmarks.imap.accounts import Account, running_server, shortened
from benchmarks.imap.network import DelayingRelay
from benchmarks.inbox import mails
from benchmarks.measure import hosted_corpus, measure, print_table, workspace
from benchmarks.server import servers
from classifier.mail import Judge

_ROUND_TRIP_SECONDS = 0.05
_NEW, _CONNECTED, _LARGE = 1000, 5000, 50_000
# isbg is so slow that it gets only every twentieth mail. Its time is then scaled up.
_ISBG_STEP = 20
_DELIVERIES = 3

Row = Sequence[object]


class Bench:
    def __init__(self, server: Any, work: Path) -> None:
        self._server, self._work = server, work
        self._train, self._test = (
            mails(hosted_corpus(work / "tasks") / half) for half in ("train", "test")
        )
        random.Random(0).shuffle(self._test)
        self._ports = {
            "loopback": server.port,
            "+50 ms": DelayingRelay(server.port, _ROUND_TRIP_SECONDS).port,
        }

    def sweep(self) -> Iterator[Row]:
        new = [raw for _, raw in self._test[:_NEW]]
        with servers.spamd() as spamd:
            for network, port in self._ports.items():
                account = self._filled(port, self._train)
                account.connect()
                account.fill("INBOX", new)
                ours = measure(account.command("sweep"), repeat=1)
                other = Account(self._server, port, self._work)
                other.fill("INBOX", new[::_ISBG_STEP])
                peer = other.isbg(spamd).seconds * _ISBG_STEP
                job = f"Sweeping {_NEW:,} new mails, {len(ours.output.splitlines())} moved"
                ratio = f"{peer / ours.seconds:.0f} times ours"
                scaled = f"isbg, scaled up from {_NEW // _ISBG_STEP} mails: {peer:.0f} s, {ratio}"
                yield job, network, ours, scaled
                yield (
                    f"Delivery to Junk, median of {_DELIVERIES}",
                    network,
                    self._watch(account),
                    "",
                )
        yield self._huge()

    def connect(self) -> Iterator[Row]:
        for network, port in self._ports.items():
            account = self._filled(port, (self._train + self._test)[:_CONNECTED])
            peer = f"mbsync: {account.mbsync('yes')}; without fsync: {account.mbsync('no')}"
            yield f"`connect`, {_CONNECTED:,} mails", network, account.connect(), peer

    def idle(self) -> Iterator[Row]:
        many = enumerate(islice(cycle(self._test), _LARGE))
        account = self._filled(self._server.port, [(x, shortened(raw, n)) for n, (x, raw) in many])
        for network, port in self._ports.items():
            account.port = port
            account.connect()
            run = measure(account.command("sweep"))
            yield f"Nothing new, {_LARGE:,} short mails", network, run, ""
            yield f"Delivery to Junk, among {_LARGE:,}", network, self._watch(account), ""

    def _filled(self, port: int, labelled: list[tuple[str, bytes]]) -> Account:
        account = Account(self._server, port, self._work)
        account.fill("INBOX", [raw for label, raw in labelled if label == "ham"], flags="S")
        account.fill("Junk", [raw for label, raw in labelled if label == "spam"])
        return account

    def _watch(self, account: Account) -> str:
        """From the start of a delivery until `watch` says that the mail is in Junk."""
        with Judge(account.folder / "store") as judge:
            unique = (
                b"Received: by %d\n%s" % (time.time_ns(), raw) for _, raw in self._test[_NEW:]
            )
            spams = list(islice((raw for raw in unique if judge.verdict(raw).is_spam), _DELIVERIES))
        readings = []
        with (
            subprocess.Popen(account.command("watch"), stdout=subprocess.PIPE) as process,
            self._server.client(account.user) as client,
        ):
            try:
                for raw in spams:
                    time.sleep(2)  # So that it has come to rest.
                    started = time.perf_counter()
                    client.append("INBOX", None, None, raw)
                    if not (process.stdout and process.stdout.readline().startswith(b"Moved")):
                        raise RuntimeError("watch has ended")
                    readings.append(time.perf_counter() - started)
            finally:
                process.terminate()
        return f"{statistics.median(readings):.2f} s"

    def _huge(self) -> Row:
        """A spam whose text comes after an attachment."""
        relay = DelayingRelay(self._server.port, 0)
        account = self._filled(relay.port, self._train[::5])
        account.connect()
        spam = next(raw for label, raw in self._test if label == "spam")
        head, _, body = spam.partition(b"\n\n")
        own = b"".join(re.findall(rb"(?im)^Content-.*\n(?:[ \t].*\n)*", head + b"\n"))
        picture = base64.encodebytes(random.Random(0).randbytes(30_000_000))
        raw = b"Content-Type: multipart/mixed; boundary=big\n"
        raw += re.sub(rb"(?im)^Content-.*\n(?:[ \t].*\n)*", b"", head + b"\n")
        raw += b"\n--big\nContent-Type: image/png\nContent-Transfer-Encoding: base64\n\n"
        account.fill("INBOX", [raw + b"%s\n--big\n%s\n%s\n--big--\n" % (picture, own, body)])
        before = relay.bytes
        run = measure(account.command("sweep"), repeat=1)
        outcome = "moved" if run.output else "not moved"
        return (
            "A 40 MB spam",
            "loopback",
            f"{outcome}, {(relay.bytes - before) / 1e6:.1f} MB sent",
            "",
        )


def main() -> None:
    with workspace("tasks") as work, running_server() as server:
        bench = Bench(server, work)
        parts = sys.argv[1:] or ["sweep", "connect", "idle"]
        rows = (row for part in parts for row in getattr(bench, part)())
        print_table(["Job", "Network", "Ours", "Peer"], rows)


if __name__ == "__main__":
    main()
