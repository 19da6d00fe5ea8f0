"""From a request to its reply. One event loop talks to all, and threads do the long jobs."""

import asyncio
import time
import zlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from classifier.errors import IllegalArgumentException, one_line
from classifier.mail.inbox import Inbox
from classifier.mail.spamd import protocol
from classifier.mail.spamd.batch import Batch
from classifier.mail.spamd.connection import Connection
from classifier.mail.spamd.judges import Judges, OpenStore
from classifier.mail.spamd.log import Entry
from classifier.mail.spamd.protocol import RefusalError, Request
from classifier.mail.spamd.workers import Upkeep
from classifier.mail.verdict import Verdict
from classifier.readers import Record

# A mail under this many bytes is judged in the event loop, as threads only get in each other's way.
_SMALL_BYTES = 64_000
# Mail from this size on waits in a queue of its own, so that it never delays the rest.
_LARGE_BYTES = 1_000_000
# Training that is still due after this long has failed, and is tried again.
_RETRY_TRAINING_SECONDS = 600.0


class Responder:
    """Answers the requests that reach one process, and gives `note` a line for each."""

    def __init__(
        self, judges: Judges, upkeep: Upkeep, note: Callable[[str], None], allow_tell: bool
    ) -> None:
        self._judges, self._upkeep, self._note, self._allow_tell = judges, upkeep, note, allow_tell
        self._medium, self._large, self._learning = (ThreadPoolExecutor(1) for _ in range(3))
        self._batch = Batch()
        self._next_training: dict[Path, float] = {}

    def close(self) -> None:
        for threads in (self._medium, self._large, self._learning):
            threads.shutdown()

    async def converse(self, client: Connection) -> None:
        """Answer the client's one request, and log it."""
        entry = Entry()
        try:
            with suppress(OSError):  # The client has gone.
                try:
                    await client.send(await self._answer(client, entry))
                except RefusalError as refusal:
                    entry.outcome = f'refused={refusal.code} reason="{refusal}"'
                    await client.send(refusal.reply)
                    await client.drain()
        finally:
            if entry.outcome:
                self._note(entry.line())

    async def _answer(self, client: Connection, entry: Entry) -> bytes:
        head = await client.head()
        if not head:
            return b""
        request = protocol.parse(head)
        if request.command in ("PING", "SKIP"):
            return protocol.PONG if request.command == "PING" else b""
        entry.command, entry.user, entry.outcome = request.command, request.user, "dropped=yes"
        body = await client.body(request.length())
        in_thread = asyncio.get_running_loop().run_in_executor
        if request.command == "TELL":
            return await in_thread(self._learning, self._tell, request, body, entry)
        store, size = self._judges.for_user(request.user), _size(request, body)
        if size >= _SMALL_BYTES:
            threads = self._medium if size < _LARGE_BYTES else self._large
            return await in_thread(threads, self._scan, store, request, body, entry)
        mail = request.mail(body)
        return self._reply(
            store, request, mail, await self._batch.verdict(store.judge, mail), entry
        )

    def _scan(self, store: OpenStore, request: Request, body: bytes, entry: Entry) -> bytes:
        mail = request.mail(body)
        return self._reply(store, request, mail, store.judge.verdict(mail), entry)

    def _reply(
        self, store: OpenStore, request: Request, mail: bytes, verdict: Verdict, entry: Entry
    ) -> bytes:
        entry.set_mail(mail)
        entry.set_verdict(verdict)
        if verdict.trouble:
            self._upkeep.report(verdict.trouble)
        self._train_if_due(store)
        self._train_if_due(self._judges.shared)
        return protocol.scanned(request, mail, verdict)

    def _train_if_due(self, store: OpenStore) -> None:
        """Take up the training that another program has left, or that a restart cut short."""
        now = time.monotonic()
        if store.judge.training_is_due and now >= self._next_training.get(store.directory, now):
            self._next_training[store.directory] = now + _RETRY_TRAINING_SECONDS
            self._upkeep.train(store.directory)

    def _tell(self, request: Request, body: bytes, entry: Entry) -> bytes:
        if not self._allow_tell:
            raise RefusalError("EX_NOPERM", "this server was not started with TELL allowed")
        wish, mail = request.wish(), request.mail(body)
        entry.set_mail(mail)
        directory = self._judges.directory(request.user)
        if directory is None:
            raise RefusalError("EX_NOUSER", "no store can have this user's name")
        changed = wish is not None and self._teach(directory, wish, mail)
        entry.outcome = f"told={wish or 'nothing'} changed={'yes' if changed else 'no'}"
        return protocol.told(wish, changed)

    def _teach(self, directory: Path, wish: str, mail: bytes) -> bool:
        """Learn or forget the mail, and leave the training for later. False if nothing changed."""
        records = [Record("the request", wish, mail)]
        try:
            if wish == "forget":
                changed = "forgotten" in Inbox(directory).forget(records, train=False)
            else:
                changed = "known" not in Inbox(directory).learn(records, train=False)
        except (OSError, IllegalArgumentException) as error:
            self._upkeep.report(one_line(error))
            raise RefusalError("EX_TEMPFAIL", "the store cannot be written") from error
        if changed:
            self._upkeep.train(directory)
        return changed


def _size(request: Request, body: bytes) -> int:
    """The size of the request's mail, if that is less than `_LARGE_BYTES`."""
    if "compress" in request.fields and len(body) < _LARGE_BYTES:
        with suppress(zlib.error):
            return len(zlib.decompressobj().decompress(body, _LARGE_BYTES))
    return len(body)
