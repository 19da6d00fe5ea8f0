import grp
import os
import re
import socket
import stat
import time
import zlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from hypothesis import given
from hypothesis import strategies as st

from classifier.mail import Inbox, Verdict
from classifier.mail.spamd import connection, protocol
from tests.mail.letters import letter, records, without_verdict
from tests.mail.spamd.client import ask, connect, reply, request

HAM, SPAM = letter("ham", 900), letter("spam", 900)
OK = b"SPAMD/1.1 0 EX_OK\r\n"
TRUE = rb"Spam: True ; \d+\.\d / 5\.0\r\n\r\n"


def test_real_spamc_gets_every_kind_of_answer(serving, spamc, socket_path):
    def talk():
        def say(*flags, mail=SPAM):
            return spamc("-U", socket_path, *flags, mail=mail)

        status, score = say("-c")
        assert (status, float(score.split(b"/")[0]) >= 5, score[-5:]) == (1, True, b"/5.0\n")
        assert say("-c", mail=HAM)[0] == 0
        assert say("-c", "-u", "somebody") == (1, score)
        assert say("-y") == (0, b"SPAM")
        assert say("-R")[1].startswith(score + b"This mail is probably spam.")
        assert say("-r") == say("-R")
        assert say("-r", mail=HAM) == (0, b"")
        assert say("-K")[0] == 0
        assert say()[1].startswith(b"X-Spam-Flag: YES\n")
        assert say("--headers") == say()
        assert without_verdict(say()[1]) == SPAM
        large = SPAM + b"cheap pills\n" * 100_000
        assert say("-s", 2_000_000, mail=large)[1].startswith(b"X-Spam-")

    serving(talk)


def test_real_spamc_teaches_through_tell(serving, spamc, socket_path):
    def talk():
        def say(*flags):
            return spamc("-U", socket_path, *flags, mail=SPAM)[1]

        assert say("-L", "ham") == b"Message successfully un/learned\n"
        assert say("-L", "ham") == b"Message was already un/learned\n"
        assert say("-y") == b"HAM,LEARNED"
        assert say("-L", "forget") == b"Message successfully un/learned\n"
        assert say("-y") == b"SPAM"

    serving(talk, "--allow-tell")


def test_a_port_is_on_loopback_and_new_learning_needs_no_restart(start, spamc, tmp_path):
    Inbox(tmp_path / "s").learn(records("ham", range(60)))
    process, address = start("--store", tmp_path / "s", "--port", 0)
    host, port = address.split(":")
    assert host == "127.0.0.1"
    assert spamc("-d", host, "-p", port, "-y", mail=SPAM) == (0, b"UNSURE")
    Inbox(tmp_path / "s").learn(records("spam", range(60)))
    assert spamc("-d", host, "-p", port, "-y", mail=SPAM) == (0, b"SPAM")
    process.terminate()
    assert process.wait() == 0


def test_exims_request_gets_spam_alone(answers):
    mail = b"From MAILER-DAEMON Mon Jan 01 00:00:00 2024\nX-Envelope-From: <a@b>\n" + SPAM
    (answer,) = answers(request("REPORT", mail, "User: nobody", version="1.2"))
    assert re.match(OK + TRUE + b"This mail", answer)


def test_replies_follow_the_clients_version(answers):
    new, old, process, check, head = answers(
        request("SYMBOLS", SPAM, version="1.3"),
        request("SYMBOLS", SPAM, version="1.2"),
        b"PROCESS SPAMC/1.0\r\n\r\n" + SPAM,
        request("CHECK", SPAM, "X-Unknown: ignored"),
        request("HEADERS", SPAM),
    )
    assert re.fullmatch(OK + b"Content-length: 4\r\n" + TRUE + b"SPAM", new)
    assert re.fullmatch(OK + TRUE + b"SPAM\r\n", old)
    assert re.match(OK + rb"Content-length: \d+\r\n\r\nX-Spam-Flag", process)
    assert re.fullmatch(OK + TRUE, check)
    assert head.endswith(SPAM[: SPAM.index(b"\n\n") + 2])


def test_a_compressed_mail_gets_the_same_answer(answers):
    plain, packed = answers(
        request("PROCESS", SPAM), request("PROCESS", zlib.compress(SPAM), "Compress: zlib")
    )
    assert plain == packed
    assert plain.endswith(SPAM)


def test_ping_skip_and_a_client_that_only_connects(answers):
    pings = [b"PING SPAMC/1.5\r\n\r\n", b"PING SPAMC/1.2\r\n", b"PING SPAMC/1.5\r\n"]
    assert answers(*pings, b"SKIP SPAMC/1.5\r\n\r\n", b"") == [protocol.PONG] * 3 + [b""] * 2


def test_a_bad_request_gets_its_error_code(answers):
    cases = {
        b"GET / HTTP/1.1\r\n\r\n": 76,
        b"DANCE SPAMC/1.5\r\n\r\n": 76,
        b"CHECK SPAMC/1.5\r\nno colon\r\n\r\n": 76,
        b"CHECK SPAMC/1.5\r\nUser: cut sho": 76,
        b"CHECK SPAMC/1.5\r\nContent-length: -1\r\n\r\n": 76,
        b"x" * 100_000: 76,
        request("CHECK", SPAM)[:-1]: 76,
        request("CHECK", SPAM, "Compress: lzma"): 76,
        request("CHECK", SPAM, "Compress: zlib"): 65,
        request("CHECK", zlib.compress(SPAM)[:-9], "Compress: zlib"): 65,
        b"CHECK SPAMC/1.5\r\nContent-length: 9999999999\r\n\r\n": 65,
        request("TELL", SPAM, "Message-class: ham", "Set: local"): 77,
    }
    assert [int(answer.split()[1]) for answer in answers(*cases)] == list(cases.values())


def test_tell_does_only_what_it_can(answers, store):
    (store / "mail.db").write_bytes(b"rubbish" * 999)
    remote, unclear, broken, check = answers(
        request("TELL", SPAM, "Message-class: spam", "Set: remote"),
        request("TELL", SPAM, "Set: local"),
        request("TELL", SPAM, "Message-class: spam", "Set: local"),
        request("CHECK", SPAM),
        flags=["--allow-tell"],
    )
    assert (remote, unclear.split()[1], broken.split()[1]) == (OK + b"\r\n", b"64", b"75")
    assert check == OK + b"Spam: False ; 0.0 / 5.0\r\n\r\n"


def test_a_report_quotes_no_mail(answers):
    (answer,) = answers(request("REPORT", SPAM))
    assert not set(answer.split()) & set(letter("spam", 1).split())


def test_silent_and_slow_clients_hold_up_nobody(serving, socket_path, monkeypatch):
    monkeypatch.setattr(connection, "MAX_CLIENTS", 20)

    def talk():
        with ExitStack() as stack:
            silent = [stack.enter_context(connect(socket_path)) for _ in range(40)]
            slow = connect(socket_path)
            slow.sendall(request("CHECK", SPAM)[:-9])
            assert re.fullmatch(OK + TRUE, ask(socket_path, request("CHECK", SPAM)))
            slow.sendall(SPAM[-9:])
            assert re.fullmatch(OK + TRUE, reply(slow))
            assert silent[0].recv(1) == b""

    serving(talk)


def test_an_idle_client_is_dropped(serving, socket_path, monkeypatch):
    monkeypatch.setattr(connection, "IDLE_SECONDS", 0.2)
    assert serving(lambda: reply(connect(socket_path))) == b""


def test_when_memory_is_short_large_mail_must_try_again(answers, monkeypatch):
    monkeypatch.setattr(connection, "MAX_HELD_BYTES", 0)
    large, small = answers(request("CHECK", b"x" * 3_000_000), request("CHECK", SPAM))
    assert (large.split()[1], small.split()[1]) == (b"75", b"0")


def test_a_stalled_large_client_makes_room_for_a_smaller_one(serving, socket_path, monkeypatch):
    monkeypatch.setattr(connection, "MAX_HELD_BYTES", 3_000_000)

    def talk():
        stalled = connect(socket_path)
        stalled.sendall(request("CHECK", b"x" * 2_900_000)[:-1])
        time.sleep(0.4)
        return ask(socket_path, request("CHECK", b"x" * 900_000)), reply(stalled)

    served, dropped = serving(talk)
    assert (served.split()[1], dropped) == (b"0", b"")


def test_sigterm_waits_for_no_client_that_never_spoke(serving, socket_path, monkeypatch):
    monkeypatch.setattr(connection, "_DRAIN_SECONDS", 0)
    monkeypatch.setattr(connection, "GRACE_SECONDS", 3600)
    monkeypatch.setattr(connection, "IDLE_SECONDS", 3600)
    assert reply(serving(lambda: connect(socket_path))) == b""


def test_a_zlib_bomb_and_huge_mails_are_answered_in_1_gb(start, trained, socket_path):
    packer = zlib.compressobj(9)
    first, more = (packer.compress(bytes(10**6)) + packer.flush(zlib.Z_FULL_FLUSH) for _ in "12")
    bomb = request("CHECK", first + more * 4000, "Compress: zlib")
    huge = SPAM + b"lorem ipsum\n" * 4_200_000
    start("--store", trained, "--socket", socket_path)
    with ThreadPoolExecutor(3) as pool:
        sent = [bomb, request("PROCESS", huge), request("CHECK", huge)]
        refused, processed, checked = pool.map(lambda data: ask(socket_path, data), sent)
    assert refused.startswith(b"SPAMD/1.5 65 ")
    assert processed.endswith(huge)
    assert checked.startswith(OK)
    assert b" 0.0 /" not in checked


def test_sigterm_finishes_the_open_requests(start, trained, socket_path):
    process, _ = start("--store", trained, "--socket", socket_path)
    client = connect(socket_path)
    client.sendall(request("CHECK", SPAM)[:-9])
    process.terminate()
    time.sleep(0.2)
    client.sendall(SPAM[-9:])
    assert re.fullmatch(OK + TRUE, reply(client))
    assert process.wait() == 0
    assert not socket_path.exists()


def test_a_socket_is_private_unless_a_group_is_named(serving, socket_path):
    with socket.socket(socket.AF_UNIX) as killed:
        killed.bind(str(socket_path))
    assert stat.S_IMODE(serving(socket_path.stat).st_mode) == 0o600
    group = grp.getgrgid(os.getgid()).gr_name
    assert stat.S_IMODE(serving(socket_path.stat, "--socket-group", group).st_mode) == 0o660


def test_what_is_taken_is_left_alone(run, socket_path, tmp_path):
    (tmp_path / "file").write_text("mine")
    assert "--socket" in run("serve", "--socket", "file", status=75).stderr
    assert (tmp_path / "file").read_text() == "mine"
    with socket.create_server(str(socket_path), family=socket.AF_UNIX):
        run("serve", "--socket", socket_path, status=75)
        assert socket_path.exists()
    with socket.create_server(("127.0.0.1", 0)) as other:
        assert "--port" in run("serve", "--port", other.getsockname()[1], status=75).stderr


def test_tell_needs_a_socket_and_a_group_must_exist(run, socket_path):
    assert "--socket" in run("serve", "--port", 0, "--allow-tell", status=64).stderr
    run("serve", "--port", 0, "--socket", socket_path, status=64)
    run("serve", "--socket", socket_path, "--socket-group", "no such group", status=65)


def test_without_unix_sockets_as_on_windows_the_cure_is_a_port(run, monkeypatch):
    monkeypatch.delattr(socket, "AF_UNIX")
    assert "use --port" in run("serve", "--socket", "s", status=65).stderr


FIELDS = [b"Content-length: ", b"Compress: zlib", b"Set: local", b"\r\n", b"\n", b":", b"9" * 5000]
requests = st.tuples(
    st.sampled_from(
        [b"", *(f"{name} SPAMC/1.5\r\n".encode() for name in (*protocol.SCANS, "TELL"))]
    ),
    st.lists(st.sampled_from(FIELDS) | st.binary(max_size=3), max_size=8).map(b"".join),
    st.binary(max_size=30) | st.binary(max_size=30).map(zlib.compress),
)


@given(st.lists(requests, min_size=10))
def test_any_request_gets_a_reply_or_a_one_line_refusal(sent):
    for first, fields, body in sent:
        try:
            parsed = protocol.parse(first + fields)
            parsed.length(), parsed.wish()
            answer = protocol.scanned(parsed, parsed.mail(body), Verdict.unscored())
        except protocol.RefusalError as refusal:
            answer = refusal.reply
        assert answer.startswith(OK) or re.fullmatch(rb"SPAMD/1\.5 \d\d EX_[ -~]+\r\n", answer)
