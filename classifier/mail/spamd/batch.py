"""Judging the mails that arrive together in one go. No mail ever waits for another to arrive."""

import asyncio

from classifier.mail.judge import Judge, judge_together
from classifier.mail.verdict import Verdict


class Batch:
    """The mails that have asked for a verdict in this turn of the event loop."""

    def __init__(self) -> None:
        self._waiting: dict[asyncio.Future[Verdict], tuple[Judge, bytes]] = {}

    async def verdict(self, judge: Judge, mail: bytes) -> Verdict:
        loop = asyncio.get_running_loop()
        if not self._waiting:
            loop.call_soon(self._judge)
        answer: asyncio.Future[Verdict] = loop.create_future()
        self._waiting[answer] = judge, mail
        return await answer

    def _judge(self) -> None:
        waiting, self._waiting = self._waiting, {}
        for answer, verdict in zip(waiting, judge_together(list(waiting.values())), strict=True):
            if not answer.cancelled():
                answer.set_result(verdict)
