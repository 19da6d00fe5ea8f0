"""The recipes of docs/mail-recipes.md, with its paths moved into a folder of our own."""

import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest

from classifier.mail import Inbox
from tests.mail.letters import letter, without_verdict

PAGE = (Path(__file__).parents[2] / "docs" / "mail-recipes.md").read_text()
HAM, SPAM = letter("ham", 900), letter("spam", 900)
FROM = b"From a@x.example Mon Jan  1 00:00:00 2024\n"
BROKEN = {"missing": None, "crashing": "echo half a ma; exit 1", "killed": "kill -9 $$"}


def script(path, text):
    path.write_text(text if text.startswith("#!") else f"#!/bin/sh\n{text}\n")
    path.chmod(0o700)
    return path


@pytest.fixture
def recipe(tmp_path, store, executable, socket_path):
    """Call with the path in a block's first comment."""
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "classifier").symlink_to(store)
    script(
        tmp_path / "classifier",
        f'HOME={tmp_path} XDG_DATA_HOME={tmp_path}/data exec {executable} "$@"',
    )
    moved = {
        "/usr/local/bin": tmp_path,
        "/usr/sbin": tmp_path,
        "/var/vmail": tmp_path,
        "/var/lib/classifier": store,
        "/run/classifier": socket_path.parent,
    }

    def find(name):
        blocks = re.findall(r"```\w+\n(.*?)```", PAGE, re.S)
        (text,) = [block for block in blocks if f"# {name}\n" in block]
        return re.sub("|".join(moved), lambda found: str(moved[found[0]]), text)

    return find


@pytest.fixture
def deliver(tmp_path, program):
    """Call with a program, its rules and a mail, to get the folder and the bytes delivered."""
    maildir = tmp_path / "Maildir"
    for folder in (maildir, maildir / ".Junk"):
        for name in ("cur", "new", "tmp"):
            (folder / name).mkdir(parents=True)

    def call(name, rules, raw):
        path = tmp_path / "rules"
        path.write_text(f'HOME="{tmp_path}"\nORGMAIL="{tmp_path}/lost"\n{rules}')
        path.chmod(0o600)
        flags = ["-m"] if name == "procmail" else []
        subprocess.run([program(name), *flags, path], input=raw, check=True, capture_output=True)
        (file,) = maildir.glob("**/new/*")
        delivered = file.read_bytes()
        file.unlink()
        return file.parts[-3], delivered.rstrip(b"\n") + b"\n"

    return call


def break_installation(tmp_path, how):
    (tmp_path / "classifier").unlink()
    if BROKEN[how]:
        script(tmp_path / "classifier", BROKEN[how])


AGENTS = pytest.mark.parametrize(
    ("agent", "name"), [("procmail", "~/.procmailrc"), ("maildrop", "~/.mailfilter")]
)


@AGENTS
def test_spam_goes_to_junk_and_ham_to_the_inbox(recipe, deliver, agent, name):
    for raw, expected in [(SPAM, ".Junk"), (HAM + b"X-Spam-Flag: YES\n", "Maildir")]:
        folder, delivered = deliver(agent, recipe(name), b"X-Spam-Flag: YES\n" + raw)
        assert (folder, without_verdict(delivered)) == (expected, raw)


@AGENTS
@pytest.mark.parametrize("how", BROKEN)
def test_a_broken_installation_delivers_the_mail_whole(recipe, deliver, tmp_path, agent, name, how):
    break_installation(tmp_path, how)
    assert deliver(agent, recipe(name), SPAM) == ("Maildir", SPAM)


def test_procmails_mbox_keeps_its_from_line_first(recipe, program, tmp_path):
    rules = recipe("~/.procmailrc").replace(".Junk/", "junk.mbox")
    (tmp_path / "Maildir").mkdir()
    (tmp_path / "rules").write_text(f"HOME={tmp_path}\nORGMAIL={tmp_path}/lost\n{rules}")
    subprocess.run([program("procmail"), "-m", tmp_path / "rules"], input=FROM + SPAM, check=True)
    assert (tmp_path / "Maildir/junk.mbox").read_bytes().startswith(FROM + b"X-Spam-Flag: YES\n")


def test_spamc_reaches_the_systemd_units_server_and_survives_its_end(
    recipe, deliver, start, program
):
    program("spamc")
    unit = recipe("/etc/systemd/system/classifier.service")
    _, command, *arguments, _ = shlex.split(re.search("ExecStart=(.*)", unit)[1])
    assert command == "serve"
    process, _ = start(*arguments, os.getgid())
    rules = re.sub(r":0fw\n.*\n", recipe("~/.procmailrc, with a server"), recipe("~/.procmailrc"))
    large = SPAM + b"cheap pills\n" * 60_000
    assert b"X-Spam-Status" in deliver("procmail", rules, large)[1]
    assert deliver("procmail", rules, SPAM)[0] == ".Junk"
    process.terminate()
    assert process.wait() == 0
    assert deliver("procmail", rules.replace(" -s ", " --connect-retries=1 -s "), SPAM) == (
        "Maildir",
        SPAM,
    )


@pytest.mark.parametrize("how", [None, "sendmail", *BROKEN])
def test_postfix_gets_the_mail_back_or_is_told_to_try_again(recipe, tmp_path, how):
    path = script(tmp_path / "postfix", recipe("/usr/local/bin/classifier-postfix"))
    sent = tmp_path / "sent"
    script(tmp_path / "sendmail", "exit 1" if how == "sendmail" else f'(echo "$@"; cat) > {sent}')
    if how in BROKEN:
        break_installation(tmp_path, how)
    done = subprocess.run([path, "-f", "a@b", "--", "c@d"], input=SPAM, capture_output=True)
    assert (done.returncode, sent.exists()) == ((75, False) if how else (0, True))
    if not how:
        assert sent.read_bytes().startswith(b"-G -i -f a@b -- c@d\nX-Spam-Flag: YES\n")
        assert sent.read_bytes().endswith(SPAM)


def test_dovecot_learns_moves_for_each_user_but_not_into_the_trash(recipe, tmp_path):
    text = recipe("/usr/lib/dovecot/sieve/classifier-learn USER FOLDER")
    path = script(
        tmp_path / "learn", text.replace(f"{tmp_path}/classifier/", f"{tmp_path}/stores/")
    )

    def move(user, folder):
        subprocess.run([path, user, folder], input=SPAM.replace(b"\n", b"\r\n"), env={}, check=True)
        status = Inbox(tmp_path / "stores" / user).status()
        return status.ham, status.spam

    assert move("one@x.example", "Junk") == move("one@x.example", "Trash") == (0, 1)
    assert move("one@x.example", "INBOX") == (1, 0)
    assert move("two@x.example", "Trash") == (0, 0)
