import subprocess
from pathlib import Path

import pytest

from classifier.generator import samples

FRENCH = "L'été dernier, à Orléans, un élève a reçu le cœur d'une forêt.\nDéjà fini; voilà.\n"


def test_several_samples_are_mixed(run):
    Path("a.txt").write_text("one two three.")
    Path("b.txt").write_text("un deux trois.")
    text = run("generate", "a.txt", "b.txt", "--seed", 1).stdout
    assert "one two three." in text
    assert "un deux trois." in text


def test_the_copied_run_goes_to_standard_error(run):
    result = run("generate", "--length", 3, "--copied", input="ha ha ha ha")
    assert result.stdout == "ha ha ha\n"
    assert result.stderr == "Longest copied run, 3 of 3 words: ha ha ha\n"


@pytest.mark.parametrize("style", ["word", "letter"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_gives_the_same_text(run, encoding, style):
    Path("saved.txt").write_text(FRENCH, encoding, newline="\r\n")
    options = ["--style", style, "--seed", 1]
    expected = run("generate", "-", *options, input=FRENCH).stdout
    assert run("generate", "saved.txt", *options).stdout == expected


def test_a_stray_nul_is_dropped(run):
    assert run("generate", "--length", 2, input="h\0a").stdout == "ha ha\n"


def test_the_installed_command_repeats_a_seeded_run(run, executable):
    arguments = ["generate", "sample:data/lab/texts/french-news.txt", "--seed", "7"]
    done = subprocess.run([executable, *arguments], capture_output=True, text=True, check=True)
    assert done.stdout == run(*arguments).stdout


def test_the_shipped_grammar_writes_a_paper_by_the_user(run):
    paper = run(
        "generate", "--grammar", "sample:data/paper.grammar", "--author", "A. Student"
    ).stdout
    assert paper.splitlines()[2] == "A. Student"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.txt"], "missing.txt: no such file"),
        (["essay.pdf"], "essay.pdf: this is not plain text"),
        (["photo.gif"], "photo.gif: this is not plain text"),
        (["long.txt"], "long.txt: over"),
        (["a.txt", "-k", 10**9], "k must be from"),
        (["a.txt", "--encoding", "klingon"], "klingon"),
        (["a.txt", "--author", "Me"], "'--author' needs --grammar"),
        (["--grammar", "a.txt", "-k", 2], "'-k' does not go with --grammar"),
        (["--grammar", "a.txt"], "a.txt, line 1: expected 'name:'"),
        ([], "holds no words"),
    ],
)
def test_a_mistake_gets_one_line(run, monkeypatch, arguments, message):
    monkeypatch.setattr(samples, "MAX_BYTES", 100)
    Path("a.txt").write_text("some words")
    Path("long.txt").write_text("word " * 21)
    Path("photo.gif").write_bytes(b"GIF89a\x01\x00\x01\x00")
    Path("essay.pdf").write_text("%PDF-1.7")
    (line,) = run("generate", *arguments, status=2).stderr.splitlines()
    assert message in line


def test_a_huge_word_is_refused_before_it_fills_the_memory(run):
    word = "w" * 200_000
    refused = run("generate", "--length", 5000, input=word, status=2)
    assert "a word of 200,000 letters; choose the letter style" in refused.stderr
    assert len(run("generate", "--length", 5000, "--style", "letter", input=word).stdout) == 5001
