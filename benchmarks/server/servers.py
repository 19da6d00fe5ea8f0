"""Starting each contender on a Unix socket, with files of its own and no network."""

import os
import select
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from benchmarks.measure import CLASSIFIER, Command
from benchmarks.server.clients import http_request, send_all

_CORES = len(os.sched_getaffinity(0))
_START_TIMEOUT_SECONDS = 120

# Debian's settings for the Bayes classifier, and no other module or rule at all.
_RSPAMD = """
options {{
  filters = "";
  url_tld = "/usr/share/rspamd/effective_tld_names.dat";
  classify_headers = ["User-Agent", "X-Mailer", "Content-Type", "X-MimeOLE"];
  words_decay = 600;
  allow_raw_input = true;
  disable_hyperscan = true;
  disable_monitoring = true;
  tempdir = "{work}";
  hs_cache_dir = "{work}";
  dns {{ nameserver = ["127.0.0.1:{dns_port}"]; }}
}}
logging {{ type = "file"; filename = "{work}/rspamd.log"; level = "notice"; }}
actions {{ add_header = 5; }}
classifier "bayes" {{
  tokenizer {{ name = "osb"; }}
  backend = "redis";
  servers = "{work}/redis.sock";
  cache {{ type = "redis"; }}
  new_schema = true;
  min_tokens = 11;
  min_learns = 200;
  statfile {{ symbol = "BAYES_HAM"; spam = false; }}
  statfile {{ symbol = "BAYES_SPAM"; spam = true; }}
}}
worker "normal" {{ bind_socket = "{work}/scan.sock"; count = {cores}; }}
worker "controller" {{ bind_socket = "{work}/learn.sock"; static_dir = "{work}"; }}
"""


def _answers(path: Path) -> bool:
    with socket.socket(socket.AF_UNIX) as probe:
        return probe.connect_ex(str(path)) == 0


@contextmanager
def _running(command: Command, path: Path) -> Iterator[None]:
    """Run a server that listens at `path`, until the block ends."""
    with (
        path.with_suffix(".log").open("w") as log,
        subprocess.Popen(command, stdout=log, stderr=log) as process,
    ):
        try:
            deadline = time.monotonic() + _START_TIMEOUT_SECONDS
            while not _answers(path):
                if process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"{command[0]} did not start: {Path(log.name).read_text()}")
                time.sleep(0.1)
            yield
        finally:
            process.terminate()


@contextmanager
def ours(store: Path, *flags: str | Path) -> Iterator[Path]:
    """The socket of `classifier serve`."""
    path = store.with_suffix(".sock")
    with _running([CLASSIFIER, "serve", "--store", store, "--socket", path, *flags], path):
        yield path


@contextmanager
def spamd() -> Iterator[Path]:
    """SpamAssassin with Debian's rules, local tests only, and a child for each core."""
    with tempfile.TemporaryDirectory() as folder:
        site, path = Path(folder), Path(folder) / "spamd.sock"
        site.chmod(0o755)  # Started by root, its children run as nobody.
        for plugins in Path("/etc/spamassassin").glob("*.pre"):
            shutil.copy(plugins, site)
        (site / "local.cf").write_text("dns_available no\nuse_bayes 0\n")
        command = ["spamd", "--local", "--nouser-config", "--syslog=stderr"]
        command += [f"--socketpath={path}", f"--siteconfigpath={site}", f"--helper-home-dir={site}"]
        command += [f"--min-children={_CORES}", f"--max-children={_CORES}"]
        with _running(command, path):
            yield path


@contextmanager
def rspamd(work: Path, training: Sequence[tuple[str, bytes]]) -> Iterator[Path]:
    """rspamd's Bayes classifier over Redis, after training, with a worker for each core."""
    work.mkdir()
    config, redis, path = work / "rspamd.conf", work / "redis.sock", work / "scan.sock"
    folders = [f"--var={name}={work}" for name in ("DBDIR", "RUNDIR", "LOGDIR", "LOCAL_CONFDIR")]
    # Its only name server is this socket of ours, which shows that it asks for no name.
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as dns:
        dns.bind(("127.0.0.1", 0))
        config.write_text(_RSPAMD.format(work=work, cores=_CORES, dns_port=dns.getsockname()[1]))
        with (
            _running(["redis-server", "--port", "0", "--save", "", "--unixsocket", redis], redis),
            _running(["rspamd", "--no-fork", "--insecure", "-c", config, *folders], path),
        ):
            lessons = (http_request(f"/learn{label}", mail) for label, mail in training)
            send_all(work / "learn.sock", lessons, 2)
            yield path
        if select.select([dns], [], [], 0)[0]:
            raise RuntimeError("rspamd tried to look up a name")
