"""Made-up mail, and ways to look at what became of it."""

import os
import random
import re
import signal
import sys
import traceback
from pathlib import Path

from classifier.cli import main
from classifier.readers import Record

WORDS = {
    "ham": "meeting agenda minutes lunch draft review thanks tomorrow budget notes garden piano",
    "spam": "WINNER prize viagra casino $$$ cheap pills lottery CLICK bonus unsubscribe FREE!!!",
}


def letter(label, number, extra=""):
    words = random.Random(f"{label}{number}").choices(WORDS[label].split(), k=30)
    return (
        f"From: sender{number}@{'work' if label == 'ham' else 'deals'}.example\n"
        f"To: me@home.example\nSubject: {' '.join(words[:3])}\n"
        f"Date: Mon, 1 Jan 2024 {number // 60 % 24:02}:{number % 60:02}:00 +0000\n"
        f"Message-ID: <{number}.{words[0]}@example>\n\n{' '.join(words)}\n{extra}"
    ).encode()


def records(label, numbers):
    return [Record(f"{label}{number}", label, letter(label, number)) for number in numbers]


def both(count):
    return records("ham", range(count)) + records("spam", range(count))


def wrapped(raw, subject=None):
    """As SpamAssassin delivers spam by default."""
    subject = subject or b"*****SPAM***** " + re.search(rb"Subject: (.*)", raw)[1]
    return (
        b"Received: from localhost by mx with SpamAssassin (version 4.0.1)\nSubject: %s\n"
        b'X-Spam-Flag: YES\nContent-Type: multipart/mixed; boundary="----------=_1"\n\n'
        b"This is a multi-part message in MIME format.\n\n------------=_1\n"
        b"Content-Type: text/plain\n\nThe report of the detection software.\n\n------------=_1\n"
        b"Content-Type: message/rfc822; x-spam-type=original\n\n%s\n------------=_1--\n\n"
    ) % (subject, raw)


def without_verdict(raw):
    """The mail less its top-level X-Spam-* fields, worked out a line at a time."""
    kept, lines, dropping = [], iter(re.findall(rb"[^\n]*\n|[^\n]+", raw)), False
    is_crlf = b"\r\n" in raw.rstrip(b"\n") and not re.search(rb"(?<!\r)\n", raw.rstrip(b"\n"))
    for line in lines:
        if line[:1] not in b" \t":
            dropping = line.lower().startswith(b"x-spam-") and b":" in line
        if not dropping:
            kept.append(line)
        if line == (b"\r\n" if is_crlf else b"\n"):
            break
    return b"".join([*kept, *lines])


def fork(*arguments, stdin=os.devnull, stdout=os.devnull, stderr=os.devnull, prepare=None):
    """Start the command in a copy of this process, which is ten times as quick as a new one."""
    if pid := os.fork():
        return pid
    status = 99
    try:
        sys.settrace(None)
        signal.alarm(120)
        with open(stdin) as sys.stdin, open(stdout, "w") as sys.stdout:
            sys.stderr = open(stderr, "w", buffering=1)  # noqa: SIM115
            if prepare:
                prepare()
            main([str(each) for each in arguments])
    except SystemExit as stop:
        status = stop.code
    except BaseException:  # noqa: BLE001
        traceback.print_exc()
    finally:
        os._exit(status)


def wait(pid):
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


class Maildir:
    """An account on disk, which a test uses as its owner would."""

    def __init__(self, path, hams=0, spams=0):
        self.path, self._count = Path(path), 0
        for folder in ("", ".Junk", ".Sent", ".Trash", ".Archive"):
            for holder in ("cur", "new", "tmp"):
                (self.path / folder / holder).mkdir(parents=True, exist_ok=True)
        for number in range(hams):
            self.add(letter("ham", number))
        for number in range(spams):
            self.add(letter("spam", number), ".Junk")

    def add(self, raw, folder="", seen=True):
        self._count += 1
        name = f"{1_700_000_000 + self._count}.M{self._count}.host"
        file = self.path / folder / (f"cur/{name}:2,S" if seen else f"new/{name}")
        file.write_bytes(raw)
        return file

    def move(self, file, folder):
        raw = file.read_bytes()
        file.unlink()
        return self.add(raw, folder)

    def read(self, file):
        return file.rename(file.parent.parent / "cur" / f"{file.name}:2,S")
