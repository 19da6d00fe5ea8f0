"""The lab in this process, and the installed command's lab in a real browser."""

import os
import re
import shutil
import signal
import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
from playwright.sync_api import sync_playwright

from classifier.lab.app import create_app


@pytest.fixture(scope="session")
def app():
    return create_app()


@pytest.fixture
def client(app):
    return app.test_client()


@pytest.fixture(scope="module")
def lab(executable, corpus, tmp_path_factory):
    """`classifier lab`, with one empty folder as its working, home and temporary folder."""
    home = tmp_path_factory.mktemp("home")
    texts = corpus("samples") / "texts"
    with subprocess.Popen(
        [executable, "lab", "--port", "0", "--texts", texts],
        cwd=home,
        env=os.environ | {"HOME": str(home), "TMPDIR": str(home)},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+/", process.stdout.readline())[0]
            yield SimpleNamespace(url=url, home=home, texts=texts)
            process.send_signal(signal.SIGINT)
            logged, _ = process.communicate(timeout=20)
        finally:
            process.kill()
    assert (process.returncode, logged, list(home.iterdir())) == (0, "", [])


@pytest.fixture(scope="session")
def chromium(missing):
    names = ["chromium", "chromium-browser", "google-chrome"]
    return next(filter(None, map(shutil.which, names)), None) or missing("chromium")


@pytest.fixture(scope="module")
def browser(chromium):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser, lab):
    """The lab's first page. A script error, or a request to anywhere else, fails the test."""
    with browser.new_context(base_url=lab.url) as context:
        page, faults = context.new_page(), []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda sent: sent.url.startswith(lab.url) or faults.append(sent.url))
        page.goto("/")
        yield page
    assert faults == []


@pytest.fixture(scope="module")
def other_site(tmp_path_factory):
    """A second site on this machine, which serves the files of `folder` at `url`."""
    folder = tmp_path_factory.mktemp("site")
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as site:
        threading.Thread(target=site.serve_forever, args=[0.01], daemon=True).start()
        yield SimpleNamespace(folder=folder, url=f"http://127.0.0.1:{site.server_port}/")
        site.shutdown()
