"""The server as a class, in a program of the user's own."""

import subprocess
import threading

from classifier.mail import Judge
from classifier.mail.spamd import listening
from classifier.mail.spamd.server import Server
from tests.mail.letters import letter


def test_a_server_runs_in_a_thread_until_it_is_stopped(trained, program, socket_path):
    ready = threading.Event()
    with listening.on_socket(socket_path) as listener, Judge(trained) as judge:
        server = Server(judge, None, print)
        thread = threading.Thread(target=server.run, args=(listener, ready.set), daemon=True)
        thread.start()
        assert ready.wait(30)
        check = [program("spamc"), "-U", socket_path, "-c"]
        answer = subprocess.run(check, input=letter("spam", 0), capture_output=True).stdout
        server.stop()
        thread.join(30)
    assert (answer, thread.is_alive()) == (b"15.0/5.0\n", False)
