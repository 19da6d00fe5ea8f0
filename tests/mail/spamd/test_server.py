"""The server as a class, in a program of the user's own."""

import signal
import subprocess
import sys
import threading

from classifier.mail.spamd import listening
from classifier.mail.spamd.judges import Judges
from classifier.mail.spamd.server import Server
from tests.mail.letters import letter


def test_a_server_runs_in_a_thread_until_it_is_stopped(trained, program, socket_path):
    ready = threading.Event()
    with listening.on_socket(socket_path) as listener, Judges(trained) as judges:
        server = Server(judges, print)
        thread = threading.Thread(target=server.run, args=(listener, ready.set), daemon=True)
        thread.start()
        assert ready.wait(30)
        check = [program("spamc"), "-U", socket_path, "-c"]
        answer = subprocess.run(check, input=letter("spam", 0), capture_output=True).stdout
        server.stop()
        thread.join(30)
    assert (answer, thread.is_alive()) == (b"15.0/5.0\n", False)


# What Windows lacks: Unix sockets, forks, and a default event loop that can watch a socket.
LIKE_WINDOWS = """
import asyncio, os, socket, sys
from classifier.cli import main
from classifier.mail.spamd import log, workers
class Loop(asyncio.SelectorEventLoop):
    add_reader = add_signal_handler = None
asyncio.get_event_loop_policy()._loop_factory = Loop
log.sys = workers.sys = type(sys)("sys")
log.sys.platform, log.select = "win32", None
pair = socket.socketpair
socket.socketpair = lambda family=socket.AF_UNIX: pair(family)
del socket.AF_UNIX, os.fork, os.sched_getaffinity
main(sys.argv[1:])
"""


def test_a_port_is_served_and_ctrl_c_ends_it_without_what_windows_lacks(trained, spamc):
    command = [sys.executable, "-c", LIKE_WINDOWS, "serve", "--store", trained, "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            host, port = process.stderr.readline().split()[-1].split(":")
            assert spamc("-d", host, "-p", port, "-y", mail=letter("spam", 900)) == (0, b"SPAM")
        finally:
            process.send_signal(signal.SIGINT)
        assert process.stderr.read().startswith("SYMBOLS ")
    assert process.returncode == 0
