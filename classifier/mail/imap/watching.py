"""Sweeping for ever, whatever becomes of the connection."""

import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import NoReturn

from classifier.errors import message, prefixed
from classifier.mail.imap.connection import Connection
from classifier.mail.imap.errors import PasswordError
from classifier.mail.imap.folders import INBOX

# Without IDLE, the first wait before we ask for news. It then doubles, as mail comes in bursts.
FIRST_WAIT_SECONDS = 0.25
# The longest wait. Each ends with a command, which is how a dead connection shows.
LONGEST_WAIT_SECONDS = 20.0
# Only the inbox reports changes, so what the user does in other folders is learned this often.
SWEEP_SECONDS = 120.0
# The pause before connecting again, which doubles with each failure in a row.
FIRST_PAUSE_SECONDS, LONGEST_PAUSE_SECONDS = 1.0, 120.0


def watch(
    session: Callable[[], AbstractContextManager[Connection]],
    sweep: Callable[[Connection, bool], int],
    note: Callable[[str], None],
) -> NoReturn:
    """Call `sweep` now and then, and whenever the inbox changes, which its second argument tells.

    It returns the highest UID that it saw in the inbox.
    """
    pause, trouble = FIRST_PAUSE_SECONDS, None
    while True:
        try:
            with session() as connection:
                has_news = False
                while True:
                    last_uid = sweep(connection, has_news)
                    if trouble:
                        note("Watching again.")
                    pause, trouble = FIRST_PAUSE_SECONDS, None
                    has_news = _wait_for_news(connection, last_uid)
        except (PasswordError, BrokenPipeError):  # The second is our own output, not the server.
            raise
        except OSError as error:
            if message(error) != trouble:
                note(prefixed("Will try again: ", trouble := message(error)))
        time.sleep(pause)
        pause = min(2 * pause, LONGEST_PAUSE_SECONDS)


def _wait_for_news(connection: Connection, last_uid: int) -> bool:
    """True as soon as the inbox changes, and False when a sweep is due anyway."""
    connection.open(INBOX)
    # Mail may have come during the sweep. "33:*" also matches 32, when that is the highest.
    if max(connection.search(f"UID {last_uid + 1}:* UNDELETED"), default=0) > last_uid:
        return True
    started = time.time()  # Not the monotonic clock, which stands still while a laptop sleeps.
    wait = LONGEST_WAIT_SECONDS if connection.can("IDLE") else FIRST_WAIT_SECONDS
    while 0 <= time.time() - started < SWEEP_SECONDS:
        if connection.wait(wait):
            return True
        wait = min(2 * wait, LONGEST_WAIT_SECONDS)
    return False
