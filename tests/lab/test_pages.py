import html
import io
import re
import socket
import tempfile
from pathlib import Path

import pytest
import waitress

from classifier import Classifier, Email, Weather, registry
from classifier.lab.app import create_app
from models import ClassificationTree, NaiveBayes, RatioFilter

MAILS = [Email("tea time"), Email("tea cash"), Email("cash now"), Email("cash prize")]
LABELS = ["ham", "ham", "spam", "spam"]


def words(response, status=200):
    """What the page says, without its markup."""
    assert response.status_code == status, response.text
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", response.text)).split())


@pytest.fixture
def only(monkeypatch, tmp_path):
    """Call with name=class to make these the installed classifiers, beside `ratio`."""
    monkeypatch.chdir(tmp_path)

    def install(**classes):
        monkeypatch.setattr(registry, "_registered", classes)
        monkeypatch.setattr(registry, "names", lambda: ["ratio", *classes])

    install()
    return install


@pytest.mark.parametrize("name", ["bayes", "cart", "ngram", "ratio", "tree"])
def test_every_built_in_classifier_answers_and_says_what_it_learned_from(client, name):
    text = "FREE prize! Call now to claim your guaranteed cash at example.com"
    said = words(client.post("/text", data={"text": text, "classifier": name}))
    assert re.search("Verdict (ham|spam)", said)
    assert ("the demo model" if name in ("ngram", "ratio") else "194 model-written") in said
    is_tree = name in ("cart", "tree")
    assert ("Case and punctuation count" if is_tree else "All multiplied") in said


def test_bayes_names_its_starting_odds_among_the_reasons(client):
    said = words(client.post("/text", data={"text": "mortgage", "classifier": "bayes"}))
    assert re.search(r"Threshold 1 .* starting odds.* ham .* mortgage spam .* All multiplied", said)


def test_a_whole_mail_is_decoded_before_it_is_scored(client):
    mail = (
        "From: a@example.com\nSubject: Hi\nContent-Type: text/html\n"
        "Content-Transfer-Encoding: base64\n\nPGI+bW9ydGdhZ2U8L2I+\n"
    )
    assert "Hi mortgage" in words(client.post("/text", data={"text": mail}))


def test_an_unknown_word_scores_1(client):
    assert "Verdict ham Spam score 1 " in words(client.post("/text", data={"text": "zzyzzx"}))


def test_a_score_past_a_floats_range_is_shown(client):
    page = client.post("/text", data={"text": "mortgage " * 2000})
    assert re.search(r"10<sup>\d{4}</sup>", page.text)
    assert "All of it was scored" in words(page)


def test_your_own_ratio_filter_serves_every_page(only):
    client = create_app(RatioFilter(MAILS, LABELS, threshold=3)).test_client()
    # "cash" is in every spam and half the hams.
    assert "Verdict ham Spam score 2 Threshold 3 " in words(
        client.post("/text", data={"text": "cash"})
    )
    assert 'value="3"' in client.get("/").text
    assert "The filter is the model that the lab was started with" in words(
        client.get("/poisoning")
    )


def test_another_model_of_yours_serves_your_own_text(only):
    client = create_app(NaiveBayes(MAILS, ["home", "home", "work", "work"])).test_client()
    said = words(client.post("/text", data={"text": "prize"}))
    assert "Verdict work Odds of work over home" in said
    assert "The filter is the demo model" in words(client.get("/"))


def test_a_trees_path_is_told_in_words(only):
    tree = ClassificationTree(io.StringIO("Feature: wordPercent~cash\nThreshold: 0.25\nham\nspam"))
    client = create_app(tree).test_client()
    assert "cash is 50% of its words, which is at least 25%: go right The leaf says spam" in words(
        client.post("/text", data={"text": "cash now"})
    )
    assert "It lacks cash: go left" in words(client.post("/text", data={"text": "tea"}))


def test_a_plugin_is_offered_and_a_broken_one_breaks_only_itself(only):
    class Plain(Classifier):
        def __init__(self, data, results): ...
        def save(self, stream): ...
        def canClassify(self, input):
            return True

        def classify(self, input):
            return "ham"

    class Broken(Plain):
        def __init__(self, data, results):
            raise RuntimeError("out of order")

    only(plain=Plain, broken=Broken, sky=type("Sky", (Plain,), {"accepts": (Weather,)}))
    said = words(
        create_app().test_client().post("/text", data={"text": "a", "classifier": "plain"})
    )
    assert "ratio plain Classify Not offered: broken (out of order)." in said
    assert "Verdict ham" in said
    assert "gives no reasons" in said


def test_a_classifier_that_must_be_named_is_never_trained(only):
    class Costly(NaiveBayes):
        only_when_named = True

        def __init__(self, data, results):
            pytest.fail("it was trained")

    only(costly=Costly)
    assert "costly" not in create_app().test_client().get("/text").text


def test_files_in_the_working_folder_do_not_replace_the_labs_own(only):
    Path("data/demo").mkdir(parents=True)
    registry.save(NaiveBayes(MAILS, LABELS), "data/demo/ratio.model")
    assert "The filter is the demo model" in words(create_app().test_client().get("/"))


def test_an_empty_count_poisons_with_nothing(client):
    assert "This is the clean filter" in words(client.post("/poisoning", data={"spams": ""}))


def test_padding_that_no_mail_holds_moves_no_score(client):
    said = words(client.post("/poisoning", data={"spams": "20,000", "padding": "zzzz"}))
    assert "With 20,000 poisoned spams, no verdict changed" in said
    assert said.count(" was ") == words(client.get("/poisoning?spams=0")).count(" was ") + 1


def test_generate_draws_a_fresh_seed_and_any_other_request_keeps_it(client):
    form = {"sample": "English news", "drawn": "-7"}
    assert "seed -7." in words(client.post("/generator", data=form))
    assert "seed -7." not in words(client.post("/generator", data=form | {"fresh": "yes"}))


def test_the_generator_marks_the_copied_run(client):
    page = client.post("/generator", data={"text": "ha ha ha", "length": "2"})
    assert "><mark>ha ha</mark></p>" in page.text


def test_a_seed_repeats_a_paper(client):
    first, again, other = (client.post("/paper", data={"seed": seed}).text for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize(
    ("path", "form", "message"),
    [
        ("/?threshold=0", None, "above 0"),
        ("/?threshold=" + "9" * 3000, None, "at most 2,000 characters"),
        ("/?set=Tenth", None, "no such data set"),
        ("/?find=all", None, "no such goal"),
        ("/poisoning?spams=100001", None, "from 0 to 100,000"),
        ("/poisoning?padding=!", None, "at least one word"),
        ("/text", {"text": " "}, "type or paste"),
        ("/text", {"text": "a", "classifier": "oracle"}, "no such classifier"),
        ("/generator", {}, "pick, paste or upload"),
        ("/generator", {"sample": "../../setup.cfg"}, "no such sample"),
        ("/generator", {"text": "a", "k": "999999999999"}, "k must be from 0 to 100"),
        ("/generator", {"text": "a", "length": "5001"}, "from 1 to 5,000"),
        ("/generator", {"text": "a", "k": "two"}, "k must be a whole number"),
        ("/generator", {"upload": (io.BytesIO(b"%PDF-1.7"), "a.pdf")}, "a.pdf as plain text"),
        ("/generator", {"text": "w" * 200_000, "length": "5000"}, "a word of 200,000 letters"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_mistake_is_named_on_the_page(client, path, form, message):
    assert message in words(client.get(path) if form is None else client.post(path, data=form), 400)


@pytest.mark.parametrize("path", ["/text", "/generator", "/paper"])
def test_a_form_opens_empty_and_refuses_oversized_input(client, path):
    assert 'class="empty"' in client.get(path).text
    assert "up to 5 MB" in words(client.post(path, data={"text": "a" * 5_000_001}), 413)


def test_a_large_upload_never_touches_the_disk(client, monkeypatch):
    body = (
        b'--x\r\nContent-Disposition: form-data; name="upload"; filename="a.txt"\r\n\r\n'
        + b"word " * 200_000
        + b"\r\n--x--\r\n"
    )
    monkeypatch.setattr(tempfile, "tempdir", "/no/such/folder")
    page = client.post("/generator", data=body, content_type="multipart/form-data; boundary=x")
    assert "word word" in words(page)


@pytest.mark.parametrize(
    ("path", "headers", "status"),
    [
        ("/", {"Host": "rebound.example"}, 400),
        ("/", {"Origin": "http://other.example"}, 403),
        ("/", {"Origin": "null"}, 403),
        ("/", {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "iframe"}, 403),
        ("/?find=ham", {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, 403),
        ("/", {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, 200),
        ("/?find=ham", {"Sec-Fetch-Site": "same-origin"}, 200),
    ],
)
def test_only_the_labs_own_pages_and_plain_links_are_answered(client, path, headers, status):
    response = client.get(path, headers=headers)
    assert response.status_code == status
    assert response.headers["Cache-Control"] == "no-store"


def test_the_command_listens_on_loopback_and_offers_a_teachers_texts(run, only, monkeypatch):
    Path("texts").mkdir()
    Path("texts/Speech.TXT").write_text("Friends.")
    Path("texts/._Speech.txt").write_bytes(b"\x00\x05\xff")
    seen = []

    def serve(app, sockets, **limits):
        seen.extend([sockets[0].getsockname(), words(app.test_client().get("/generator"))])

    monkeypatch.setattr(waitress, "serve", serve)
    printed = run("lab", "--port", 0, "--texts", "texts").stdout
    (host, port), page = seen
    assert host == "127.0.0.1"
    assert f"http://127.0.0.1:{port}/" in printed
    assert "Pick samples Speech.TXT English news" in page


def test_the_command_names_what_it_cannot_use(run, only):
    assert "no .txt file" in run("lab", "--texts", ".", status=2).stderr
    assert "give that with -m" in run("lab", "-c", "mine.py", status=2).stderr
    Path("sky.txt").write_text("Feature: humidity\nThreshold: 0.5\nClear\nFoggy\n")
    assert "needs a model of text" in run("lab", "-m", "sky.txt", status=2).stderr
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert (
            "another with --port" in run("lab", "--port", taken.getsockname()[1], status=2).stderr
        )
