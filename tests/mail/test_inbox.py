import io
import re
import shutil
import sqlite3
import stat
import zlib
from contextlib import closing
from pathlib import Path

import pytest

from classifier import IllegalArgumentException
from classifier.mail import Inbox, Judge, load_model
from classifier.mail.store import snapshot, training
from classifier.mail.store.directory import StoreDirectory
from classifier.mail.store.stored_mail import to_stored
from classifier.readers import Record, message
from tests.mail.letters import both, letter, records

FROM = b"From a@x.example Mon Jan  1 00:00:00 2024\n"
SPAM = letter("spam", 900)


def counts(directory):
    status = Inbox(directory).status()
    return status.ham, status.spam


def verdict(directory, raw):
    with Judge(directory) as judge:
        return judge.verdict(raw)


def saved(directory):
    text = io.StringIO()
    load_model(directory).save(text)
    return zlib.crc32(text.getvalue().encode()), Inbox(directory).status().cutoffs


def sql(directory, statement):
    with closing(sqlite3.connect(directory / "mail.db")) as database, database:
        return database.execute(statement).fetchall()


def write(path, mails):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(b"".join(FROM + raw + b"\n" for raw in mails))


def test_two_commands_make_a_filter_in_the_data_directory(run, tmp_path):
    for label in ("ham", "spam"):
        write(label, [letter(label, number) for number in range(60)])
        assert run("learn", f"--{label}", label).stdout == "Learned 60 new.\n"
    assert run("filter", input=SPAM).stdout.startswith("X-Spam-Flag: YES\n")
    status = run("status").stdout
    assert re.search(rf"Store +{tmp_path}/home/.*classifier\nHam +60\nSpam +60\n", status)
    assert re.search(r"Spam cut-off +odds of spam from \d.*\nHam flagged +0\.\d\d% \(est", status)


def test_one_ham_and_one_spam_are_enough_to_start(tmp_path):
    Inbox(tmp_path).learn(both(1))
    assert not verdict(tmp_path, SPAM).trouble
    assert not verdict(tmp_path, letter("ham", 900)).is_spam


def test_learning_twice_counts_once_and_the_other_label_moves(run, store):
    def learn(flag, raw):
        return run("learn", flag, "--store", store, input=raw).stdout, counts(store)

    assert learn("--spam", SPAM) == ("Learned 1 new.\n", (60, 61))
    assert learn("--spam", SPAM + b"\n") == ("Learned 0 new, knew 1 already.\n", (60, 61))
    assert learn("--ham", SPAM) == ("Learned 0 new, moved 1 from the other label.\n", (61, 60))


@pytest.mark.parametrize(("was", "corrected"), [("spam", "ham"), ("ham", "spam")])
def test_a_corrected_mail_gets_the_corrected_verdict(run, store, large, was, corrected):
    raw = letter(was, 900)
    assert verdict(store, raw).label == was
    delivered = run("filter", "--store", store, input=raw).stdout_bytes.replace(b"\n", b"\r\n")
    before = load_model(store).scores(message.parse(raw))[corrected]
    run("learn", f"--{corrected}", "--store", store, input=delivered)
    assert verdict(store, raw).label == corrected
    assert load_model(store).scores(message.parse(raw))[corrected] > before


def test_one_piped_mail_is_never_split(run):
    run("learn", "--ham", "--store", "s", input=FROM + SPAM + b"\n" + FROM + letter("ham", 1))
    assert counts("s") == (1, 0)


def test_after_forget_the_model_never_saw_the_mail(run, store, trained, large):
    secret = letter("spam", 901, "Rumpelstiltskin " * 20)
    run("learn", "--ham", "--store", store, input=secret)
    assert saved(store) != saved(trained)
    assert run("forget", "--store", store, input=secret).stdout == "Forgot 1.\n"
    assert run("forget", "--store", store, input=secret).stdout == "Forgot 0, did not know 1.\n"
    assert saved(store) == saved(trained)


def test_the_order_of_learning_does_not_matter(tmp_path, trained):
    Inbox(tmp_path).learn(reversed(both(60)))
    assert saved(tmp_path) == saved(trained)


def test_forget_erases_the_text_even_while_a_server_has_the_store_open(store):
    secret = Record("secret", "ham", letter("ham", 901, "Rumpelstiltskin " * 20))
    packed = to_stored(secret.body).packed

    def on_disk():
        return b"".join(map(Path.read_bytes, [store / "mail.db", store / "mail.db-wal"]))

    with Judge(store) as judge:
        judge.verdict(SPAM)
        Inbox(store).learn([secret])
        assert packed in on_disk()
        Inbox(store).forget([secret])
        assert packed[:40] not in on_disk()
    assert b"umpelstilt" not in (store / "model").read_bytes()


def test_forgetting_all_of_one_label_makes_mail_unsure(store):
    Inbox(store).forget(records("ham", range(60)))
    assert verdict(store, SPAM).label == "unsure"
    assert "learn some ham" in Inbox(store).status().advice


@pytest.mark.parametrize("exists", [False, True])
def test_only_the_owner_can_read_the_store(tmp_path, exists):
    directory = tmp_path / "s"
    if exists:
        directory.mkdir(0o755)
    Inbox(directory).learn(both(2))
    verdict(directory, SPAM)
    assert stat.S_IMODE(directory.stat().st_mode) == 0o700
    assert {stat.S_IMODE(path.stat().st_mode) for path in directory.iterdir()} == {0o600}


def test_looking_at_a_store_that_does_not_exist_creates_none(run, tmp_path):
    assert "learn some ham and some spam" in run("status", "--store", "s").stdout
    run("rebuild", "--store", "s")
    run("forget", "--store", "s", input=SPAM)
    assert "no model" in run("classify", "--store", "s", "--text", "x", status=2).stderr
    assert not (tmp_path / "s").exists()


def test_the_general_commands_take_the_stores_model(run, trained):
    assert run("classify", "--store", trained, "-", input=SPAM).stdout.startswith("spam\t")


@pytest.mark.parametrize(
    ("arguments", "status", "cure"),
    [
        ([], 64, "--ham or --spam"),
        (["--ham"], 64, "PATH"),
        (["--ham", "--spam", "box"], 64, "again"),
        (["--wrong"], 64, "--help"),
        (["box"], 65, "--ham or --spam"),
        (["takeout"], 65, "--spam-label"),
        (["folders"], 65, "--spam-label"),
        (["folders", "--spam-label", "Typo"], 65, "inbox, junk"),
        (["--ham", "sample:data/weather/train.csv"], 65, "weather"),
        (["--ham", "box", "absent"], 66, "absent"),
    ],
)
def test_a_mistake_gets_one_line_and_its_status_and_learns_nothing(run, arguments, status, cure):
    for path in ("box", "folders/Inbox/box", "folders/Junk/box"):
        write(path, [SPAM])
    write("takeout", [b"X-Gmail-Labels: R\xc3\xa4mps\n" + SPAM])
    assert cure in run("learn", "--store", "s", *arguments, status=status).stderr.splitlines()[-1]
    assert counts("s") == (0, 0)


def test_takeouts_folders_and_tables_bring_their_own_labels(run):
    write("takeout", [b"X-Gmail-Labels: Spam\n" + SPAM, b"X-Gmail-Labels: Inbox\n\nhello"])
    write("folders/Inbox/box", [letter("ham", 1)])
    write("folders/Junk/box", [letter("spam", 1), letter("spam", 2)])
    Path("texts.csv").write_text("label,text\nham,Note: see you soon\nspam,win a prize now\n")
    run("learn", "--store", "s", "takeout", "texts.csv")
    run("learn", "--store", "s", "folders", "--spam-label", "junk")
    assert counts("s") == (3, 4)


def test_the_store_keeps_all_that_a_model_reads_but_not_whole_attachments():
    raw = b"Subject: x\nX-Mailer: y\nContent-Type: multipart/mixed; boundary=b\n\n--b\n"
    raw += b"Content-Type: image/png; name=a.png\n\n" + b"AAAA\n" * 900_000 + b"--b\n\nlast\n--b--"
    kept = zlib.decompress(to_stored(raw).packed)
    assert len(kept) < 5000
    assert message.parse(kept) == message.parse(raw)


def test_at_its_bound_it_drops_old_mail_and_spares_corrections_and_the_rarer_label(tmp_path):
    inbox = Inbox(tmp_path, max_mails=8)
    inbox.learn(records("ham", [0]))
    tally = inbox.learn(records("spam", [1, 2]) + records("ham", range(19, 9, -1)))
    assert tally["dropped"] == 5
    kept = [n for n in range(20) if verdict(tmp_path, letter("ham", n)).learned]
    assert (kept, counts(tmp_path)) == ([0, 15, 16, 17, 18, 19], (6, 2))
    Inbox(tmp_path, max_bytes=1000).learn([])
    assert 0 < sql(tmp_path, "SELECT sum(length(packed)) FROM mail")[0][0] <= 1000


@pytest.mark.parametrize("date", ["nonsense", "1 Jan 99999999999 00:00 +0000", "1 Jan 1901 0:0"])
def test_any_date_will_do(tmp_path, date):
    Inbox(tmp_path).learn([Record("odd", "ham", f"Date: {date}\n\nx".encode())])
    assert counts(tmp_path) == (1, 0)


def test_one_mail_only_patches_a_large_store_and_a_folder_brings_due_training(
    store, large, started
):
    def state():
        current = snapshot.load(store / "model")
        return current.trained, current.patched, len(started)

    Inbox(store).learn(records("ham", range(100, 111)))
    assert state() == (120, 11, 0)
    Inbox(store).learn(records("ham", [111]))
    assert state() == (120, 12, 1)
    Inbox(store).learn(records("spam", [100, 101]))
    assert state() == (134, 0, 1)


def test_while_another_trains_learning_is_stored_and_reaches_the_model_later(
    store, large, monkeypatch
):
    monkeypatch.setattr(training, "_LOCK_TIMEOUT_SECONDS", 0)
    monkeypatch.setattr(training, "_REBUILD_TIMEOUT_SECONDS", 0)
    with StoreDirectory(store).training_lock(0):
        Inbox(store).learn(records("ham", range(100, 115)))
        assert verdict(store, letter("ham", 100)).learned
        with pytest.raises(OSError, match="another process"):
            Inbox(store).rebuild()
    assert snapshot.load(store / "model").through == 120
    Inbox(store).train()
    assert snapshot.load(store / "model").through == 135


def test_mail_that_arrives_during_a_rebuild_reaches_the_model(store, monkeypatch):
    monkeypatch.setattr(training, "_LOCK_TIMEOUT_SECONDS", 0)
    save = snapshot.Snapshot.save

    def save_late(self, path):
        Inbox(store).learn(records("ham", [100]))
        assert verdict(store, SPAM).is_spam
        save(self, path)

    monkeypatch.setattr(snapshot.Snapshot, "save", save_late)
    Inbox(store).rebuild()
    assert snapshot.load(store / "model").through == 121


def test_a_filter_does_not_wait_for_a_writer(store):
    with (
        closing(sqlite3.connect(store / "mail.db")) as writer,
        StoreDirectory(store).training_lock(0),
    ):
        writer.executescript("BEGIN EXCLUSIVE; DELETE FROM mail")
        assert verdict(store, letter("spam", 1)).learned
        assert verdict(store, SPAM).is_spam


@pytest.mark.parametrize("name", ["inbox", "ngram"])
def test_another_releases_model_stops_no_delivery_and_is_replaced(run, store, large, name):
    model = store / "model"
    model.write_text(
        re.sub(rf"Classifier: {name} \d+", f"Classifier: {name} 99", model.read_text())
    )
    assert "rebuild" in verdict(store, SPAM).trouble
    assert verdict(store, letter("spam", 1)).is_spam
    assert "rebuild" in run("status", "--store", store).stdout
    run("learn", "--ham", "--store", store, input=letter("ham", 900))
    assert not verdict(store, SPAM).trouble
    assert snapshot.load(model).trained == 20
    assert "rebuild" not in run("rebuild", "--store", store).stdout


def test_a_later_releases_store_is_left_alone(run, store):
    sql(store, "PRAGMA user_version = 3")
    assert "upgrade" in run("learn", "--spam", "--store", store, input=SPAM, status=65).stderr
    assert sql(store, "SELECT count(*) FROM mail") == [(120,)]


def test_a_damaged_store_is_named(store):
    (store / "mail.db").write_bytes(b"rubbish" * 999)
    with pytest.raises(IllegalArgumentException, match=r"mail\.db: the store is damaged"):
        Inbox(store).status()


def test_a_store_of_format_1_still_opens(tmp_path):
    shutil.copy(
        Path(__file__).parents[1] / "formats/store-1-without-model.db", tmp_path / "mail.db"
    )
    assert counts(tmp_path) == (3, 3)
    Inbox(tmp_path).rebuild()
    raw = b"From: a@work.example\nSubject: Lunch\nMessage-ID: <1@work.example>\n\nAt noon?\n"
    assert verdict(tmp_path, raw).tests == "HAM,LEARNED"
    assert Inbox(tmp_path).learn([Record("old", "spam", raw)]) == {"moved": 1}
