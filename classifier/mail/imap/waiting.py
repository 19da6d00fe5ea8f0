"""Waiting for the server to report a change in the open folder.

It reports each change once: with the answer to any command, just as IDLE begins, or during it.
IMAPClient notices only the last.
"""

import time

from imapclient import IMAPClient


def for_news(client: IMAPClient, seconds: float, *, can_idle: bool) -> bool:
    """Whether a change has been reported since the last look, or is within that many seconds."""
    if take_news(client):
        return True
    if can_idle:
        client.idle()
        has_spoken = _read_ahead(client)
        if not has_spoken:  # Lines with a number, as "* 4 EXISTS", are news. "* OK" is none.
            has_spoken = any(isinstance(line[0], int) for line in client.idle_check(seconds))
        client.idle_done()
        return take_news(client) or has_spoken
    time.sleep(seconds)
    client.noop()
    return take_news(client)


def take_news(client: IMAPClient) -> bool:
    """Whether a change came with the answer to any command since the last call."""
    reports = client._imap.untagged_responses
    is_news = not reports.keys().isdisjoint(["EXISTS", "EXPUNGE", "FETCH"])
    reports.clear()
    return is_news


def _read_ahead(client: IMAPClient) -> bool:
    """Whether a line came together with the last one. It is in a buffer, where no poll sees it."""
    connection = client.socket()
    timeout = connection.gettimeout()
    connection.setblocking(False)
    try:
        return bool(client._imap.readline())
    except OSError:
        return False
    finally:
        connection.settimeout(timeout)
