"""The recipes of docs/mail-recipes.md, with its paths moved into a folder of our own."""

import re
import subprocess

import pytest

from classifier.mail import Inbox
from tests.mail.letters import letter, without_verdict
from tests.mail.mailserver import block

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
        "/var/lib/classifier": store,
        "$HOME/.classifier.sock": socket_path,
    }

    def find(name):
        paths = "|".join(map(re.escape, moved))
        return re.sub(paths, lambda found: str(moved[found[0]]), block(name))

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


def test_spamc_reaches_the_server_and_survives_its_end(
    recipe, deliver, start, program, store, socket_path
):
    program("spamc")
    process, _ = start("--store", store, "--socket", socket_path)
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


def test_the_nightly_command_learns_a_maildir(recipe, tmp_path, store):
    for folder, raw in [("Maildir", HAM), ("Maildir/.Junk", SPAM)]:
        for name in ("cur", "new", "tmp"):
            (tmp_path / folder / name).mkdir(parents=True)
        (tmp_path / folder / "cur" / "1:2,S").write_bytes(raw)
    command = recipe("crontab -e").splitlines()[1].split(maxsplit=5)[5]
    subprocess.run(command, shell=True, env={"HOME": str(tmp_path)}, check=True)
    status = Inbox(store).status()
    assert (status.ham, status.spam) == (61, 61)
