import json
import math
import re
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifier import Email, registry
from classifier.api.app import create_app
from classifier.web.server import Server
from models import RatioFilter

# "cash" is in every spam and half the hams, so its odds are 2. Those of "time" are 1/2.
MAILS = [Email("tea time"), Email("tea cash"), Email("cash now"), Email("cash prize")]
MODEL = RatioFilter(MAILS, ["ham", "ham", "spam", "spam"])
CASH = {
    "label": "spam",
    "probability": pytest.approx(2 / 3, abs=1e-4),
    "scores": {"ham": 0, "spam": pytest.approx(math.log(2))},
}
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: (
        st.lists(inner) | st.dictionaries(st.sampled_from(["text", "raw_mail", "id", "x"]), inner)
    ),
    max_leaves=6,
)


@pytest.fixture(scope="module")
def client():
    return create_app(MODEL).test_client()


@pytest.fixture
def served(run, monkeypatch):
    """Call with a table's text to train on it, and get a client of `classifier api` for that."""
    apps = []

    def keep_app(server):
        server.close()
        apps.append(server.app)

    monkeypatch.setattr(Server, "run", keep_app)

    def serve(table, name):
        Path("table.csv").write_text(table)
        run("train", "table.csv", "-c", name, "-m", "my.model", "--label", "label")
        run("api", "-m", "my.model", "--port", 0)
        return apps[-1].test_client()

    return serve


def ask(client, body, status=200):
    response = client.post("/classify", data=json.dumps(body))
    assert response.status_code == status, response.text
    return response.json if status == 200 else response.json["error"]


@pytest.mark.parametrize(
    "body",
    ["cash", {"text": "cash"}, {"Text": "cash", "other": 1}, {"subject": "cash", "body": "zzz"}],
)
def test_one_text_gets_one_answer(client, body):
    assert ask(client, body) == CASH


def test_a_batch_is_answered_in_order_with_its_ids(client):
    first, second, third = ask(client, [{"id": "007", "text": "cash"}, "time", {"text": ""}])
    assert first == {"id": "007", **CASH}
    assert (second["label"], third["probability"]) == ("ham", 0.5)
    assert ask(client, []) == []


def test_a_mail_is_decoded(client):
    assert ask(client, {"raw_mail": "Content-Transfer-Encoding: base64\n\nY2FzaA==\n"}) == CASH


def test_a_model_reads_the_columns_that_it_was_trained_on(served):
    rows = (
        "label,Subject,Body\n" + "spam,win a prize,see you there\nham,our lunch,see you there\n" * 3
    )
    client = served(rows, "bayes")
    assert client.get("/").json["columns"] == ["Subject", "Body"]
    assert ask(client, {"body": "see you", "subject": "prize"})["label"] == "spam"
    assert ask(client, {"Subject": "lunch", "Body": None})["label"] == "ham"
    assert ask(client, {"text": "prize"})["label"] == "spam"
    whole, partial = {"Subject": "prize", "Body": "see you"}, {"id": 2, "Body": "see you"}
    assert "trained on: Subject, Body" in ask(client, [whole, partial], 400)


def test_rows_of_numbers_are_read_by_name(served):
    client = served("label,tempo,energy\nslow,60,0.5\nfast,180,0.5\nslow,70,0.4\n", "tree")
    answers = ask(client, [{"energy": 0.1, "tempo": 170, "title": "A"}, {"tempo": 65.5}])
    assert [(each["label"], each["probability"]) for each in answers] == [
        ("fast", None),
        ("slow", None),
    ]
    for bad in ("a text", {"energy": 1}, {"tempo": "fast"}, {"tempo": True}):
        assert "cannot classify" in ask(client, bad, 400)
    assert "input 2" in ask(client, [{"tempo": 1}, {"tempo": None}], 400)
    assert "write a number" in ask(client, {"tempo": 10**400}, 400)


@pytest.mark.parametrize(
    "keys",
    [
        ("temperature", "humidity", "windSpeed"),
        ("Temperature (C)", "Humidity", "Wind Speed (km/h)"),
    ],
)
def test_the_weather_goes_by_either_of_its_names(keys, tmp_path):
    (tmp_path / "sky.txt").write_text("Feature: windSpeed\nThreshold: 20.0\nCalm\nWindy\n")
    client = create_app(registry.load(tmp_path / "sky.txt")).test_client()
    assert ask(client, dict(zip(keys, [5, 0.5, 30], strict=True)))["label"] == "Windy"
    ask(client, dict.fromkeys(keys), 400)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("", "not JSON"),
        ("text=cash", "not JSON"),
        (b'"caf\xe9"', "not JSON"),
        ('{"id": NaN, "text": ""}', "finite"),
        ("[" * 100_000, "not JSON"),
        ('{"inputs": ["a"]}', "a bare array"),
        ('{"texts": ["a"], "language": "en"}', "a bare array"),
        ('{"id": "abc"}', "expected a JSON object"),
        ('["a", 7]', "input 2: expected a JSON object"),
        (json.dumps([""] * 10_001), "up to 10,000 inputs"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_mistake_is_named(client, data, message):
    response = client.post("/classify", data=data)
    assert (response.status_code, message in response.json["error"]) == (400, True)


@given(JSON)
def test_any_body_gets_strict_json_and_no_crash(client, body):
    response = client.post("/classify", data=json.dumps(body))
    assert response.status_code in (200, 400)
    json.loads(response.text, parse_constant=pytest.fail)


@pytest.mark.parametrize(
    ("request_", "status", "message"),
    [
        ({"headers": {"Origin": "http://other.example"}}, 403, "other sites"),
        ({"headers": {"Host": "rebound.example"}}, 400, "not trusted"),
        ({"data": "a" * 5_000_001}, 413, "up to 5 MB"),
        ({"method": "GET"}, 405, "POST JSON"),
        ({"path": "/predict"}, 404, "POST JSON"),
    ],
    ids=["origin", "host", "size", "method", "path"],
)
def test_it_has_the_labs_guards_and_refuses_in_json(client, request_, status, message):
    response = client.open(**{"path": "/classify", "method": "POST", "data": '"a"', **request_})
    assert (response.status_code, message in response.json["error"]) == (status, True)


def test_the_command_answers_several_clients_as_classify_does_and_logs_nothing(executable, run):
    model, texts = "sample:data/demo/ngram.model", [f"Claim prize {n} für 0€" for n in range(20)]
    printed = run("classify", "-m", model, "--json", *(f"--text={text}" for text in texts)).stdout
    with subprocess.Popen(
        [executable, "api", "-m", model, "--port", "0"],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            address = re.search(r"127\.0\.0\.1:\d+", process.stdout.readline())[0]

            def post(text):
                with closing(HTTPConnection(address)) as connection:
                    body = json.dumps({"text": text}, ensure_ascii=False).encode()
                    connection.request("POST", "/classify", body)
                    return json.load(connection.getresponse())

            with ThreadPoolExecutor(4) as clients:
                answers = list(clients.map(post, texts))
            process.send_signal(signal.SIGINT)
            assert (process.communicate(timeout=20)[0], process.returncode) == ("", 0)
        finally:
            process.kill()
    for answer, line in zip(answers, map(json.loads, printed.splitlines()), strict=True):
        assert (answer["label"], answer["scores"]) == (line["label"], pytest.approx(line["scores"]))
