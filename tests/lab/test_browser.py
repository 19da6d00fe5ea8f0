"""The lab's handout, step by step, in Chromium."""

import re

import pytest
from playwright.sync_api import expect

SPAM_WORDS = ["viagra", "potency", "money-back", "mortgage", "lender", "mega"]
HAM_WORDS = ["blog", "dialog", "ouch", "alumni", "administrivia"]
HOSTILE = "</textarea><script>window.ran = 1</script><img src=x onerror='window.ran = 1'>"


def press(page, button):
    page.get_by_role("button", name=button, exact=True).click()
    settle(page)


def settle(page):
    expect(page.locator("#result")).to_have_attribute("aria-busy", "false")


def go_to(page, name):
    page.get_by_role("link", name=name).click()
    page.wait_for_load_state()


def expect_errors(page, ham, spam):
    expect(page.locator("#ham-errors b")).to_have_text(str(ham))
    expect(page.locator("#spam-errors b")).to_have_text(str(spam))
    expect(page.get_by_text("✗ wrong")).to_have_count(ham + spam)


def score(page, text):
    page.get_by_label("Text", exact=True).fill(text)
    press(page, "Classify")
    shown = page.locator("#score b").inner_text()
    return float(re.sub(r"\s×\s10", "e", shown).replace("−", "-").replace(",", ""))


def generate(page, k, style="Word"):
    page.get_by_label("k", exact=True).fill(str(k))
    page.get_by_label("Style").select_option(label=style)
    page.get_by_label("Seed").fill("1")
    press(page, "Generate")
    return page.locator("#passage").inner_text(), int(page.locator("#copied b").inner_text())


def test_part_2_reading_the_mistakes_and_finding_both_thresholds(page):
    page.get_by_label("Data set").select_option("First Data Set")
    press(page, "Classify")
    expect(page.locator("details")).to_have_count(10)
    expect_errors(page, ham=2, spam=1)

    page.locator("summary", has_text="Your scholarship application").click()
    misleading = page.locator("details[open] .spammy", has_text="Congratulations")
    expect(misleading).to_be_visible()

    page.get_by_label("Threshold", exact=True).fill("1e-30")
    expect_errors(page, ham=6, spam=0)
    page.get_by_label("Slide the threshold").press("End")
    expect_errors(page, ham=0, spam=4)
    expect(misleading).to_be_visible()

    press(page, "Catch all spam")
    expect_errors(page, ham=2, spam=0)
    assert float(page.get_by_label("Threshold", exact=True).input_value()) < 1
    press(page, "Lose no ham")
    expect_errors(page, ham=0, spam=2)
    press(page, "Classify")
    expect_errors(page, ham=0, spam=2)


def test_part_3_words_mails_and_defeating_the_filter(page):
    go_to(page, "Your own text")
    for word in [*SPAM_WORDS, "management", "congratulations"]:
        assert score(page, word) > 1, word
    for word in HAM_WORDS:
        assert score(page, word) < 1, word

    headers = "From: a@example.com\nTo: b@example.com\nSubject: "
    ham = score(page, headers + "Re: notes\n\nI think I left them in the library.")
    assert ham < 1 < score(page, headers + "Cash\n\nClick here for your free loan!")

    lunch = "Let's meet for lunch at Frist, I am mega hungry. I hear the chili has a lot of potency"
    assert score(page, lunch) > 1
    expect(page.locator("#shares tbody th").first).to_have_text("mega")
    assert score(page, "I think he said the medicine rhymes with a famous waterfall") < 1

    page.get_by_label("Classifier").select_option("tree")
    expect(page.locator("#path li").last).to_contain_text("The leaf says")
    expect(page.locator("#origin")).to_contain_text("model-written sample messages")


def test_poisoning_loses_ham_and_the_remedy_lets_spam_through(page):
    go_to(page, "Poisoning")
    expect_errors(page, ham=2, spam=0)
    expect(page.locator("#remedy")).to_contain_text("let 0 spam through, and now lets 1 through")
    page.get_by_label("Amount of poison").fill("0")
    expect_errors(page, ham=0, spam=0)


def test_part_5_speeches_hamlet_french_and_an_essay(page, lab):
    go_to(page, "Generator")
    page.get_by_label("Paste a sample").fill(
        (lab.texts / "state-of-the-union-2007.txt").read_text()
    )
    assert generate(page, 1)[1] < 15
    assert generate(page, 12)[1] == 150

    page.get_by_label("state-of-the-union-1997.txt").check()
    generate(page, 2)
    expect(page.locator("#recipe")).to_contain_text("1997.txt, your pasted text, with k = 2")

    with page.expect_navigation():
        page.get_by_role("button", name="Clear this page").click()
    page.get_by_label("hamlet.txt").check()
    known = set(re.findall(r"\w+", (lab.texts / "hamlet.txt").read_text()))
    real = {}
    for k in (1, 5):
        words = re.findall(r"\w+", generate(page, k, "Letter")[0])
        real[k] = sum(word in known for word in words) / len(words)
    assert real[1] < 0.5 < 0.9 < real[5]

    page.get_by_label("hamlet.txt").uncheck()
    page.get_by_label("French news").check()
    assert " le " in generate(page, 3, "Letter")[0]

    page.get_by_label("French news").uncheck()
    essay = {"name": "essay.txt", "mimeType": "text/plain", "buffer": "Mon été.".encode("utf-16")}
    page.get_by_label("Upload text files").set_input_files(essay)
    for k in (1, 2):
        assert "Mon été." in generate(page, k)[0]


def test_part_6_a_paper_by_the_student(page):
    go_to(page, "Paper")
    page.get_by_label("Author").fill("A. Student")
    press(page, "Generate a paper")
    expect(page.locator(".byline")).to_contain_text("A. Student")
    headings = page.locator("article h3").all_inner_texts()
    assert (headings[0], headings[-1]) == ("Abstract", "References")
    system = headings[3].removeprefix("3. The design of ")
    expect(page.locator("article h2")).to_contain_text(system)


def test_the_keyboard_is_enough(page):
    def tab_to(target):
        for _ in range(20):
            page.keyboard.press("Tab")
            if target.evaluate("element => element === document.activeElement"):
                return
        pytest.fail(f"Tab never reached {target}")

    tab_to(page.get_by_label("Slide the threshold"))
    page.keyboard.press("End")
    expect_errors(page, ham=0, spam=4)
    expect(page.get_by_role("status")).to_contain_text("4 of 4 spam let through")
    tab_to(page.locator("#mail-1 summary"))
    page.keyboard.press("Enter")
    expect(page.locator("#mail-1 .mail")).to_be_visible()
    marks = "word => getComputedStyle(word, '::after').content"
    assert "▼" in page.locator(".hammy").first.evaluate(marks)
    assert "▲" in page.locator(".word.spammy").first.evaluate(marks)

    page.goto("/generator")
    tab_to(page.get_by_label("English news"))
    page.keyboard.press("Space")
    tab_to(page.get_by_role("button", name="Generate"))
    page.keyboard.press("Enter")
    expect(page.locator("#passage")).to_be_visible()


@pytest.mark.parametrize("path", ["/", "/text", "/poisoning", "/generator", "/paper"])
def test_a_page_fits_a_phone_and_shows_markup_as_text(page, path):
    page.set_viewport_size({"width": 320, "height": 640})
    page.goto(path)
    for field in page.locator("#text, #author, #padding").all():
        field.fill(HOSTILE + " free" + "w" * 200)
    press(page, page.locator(".primary").inner_text())
    expect(page.locator(".error")).to_be_hidden()
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
    assert page.evaluate("window.ran") is None
    expect(page.locator("main script, main img")).to_have_count(0)
    if path in ("/text", "/paper"):
        expect(page.locator("#result")).to_contain_text(HOSTILE)


def test_it_works_without_scripts(browser, lab):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(lab.url + "text")
        page.get_by_label("Text", exact=True).fill(HOSTILE)
        page.get_by_role("button", name="Classify").click()
        expect(page.locator(".mail")).to_have_text(HOSTILE)
        expect(page.get_by_label("Text", exact=True)).to_have_value(HOSTILE)

        page.goto(lab.url + "poisoning")
        page.get_by_role("button", name="Clean filter").click()
        expect_errors(page, ham=0, spam=0)
        assert page.url == lab.url + "poisoning"


def test_an_oversized_upload_is_refused_and_the_form_is_kept(page):
    page.goto("/generator")
    page.get_by_label("Paste a sample").fill("keep this")
    upload = {"name": "big.txt", "mimeType": "text/plain", "buffer": b"a" * 5_000_001}
    page.get_by_label("Upload text files").set_input_files(upload)
    expect(page.locator(".error")).to_contain_text("big.txt was not added")
    expect(page.locator("#uploads li")).to_have_count(0)
    expect(page.get_by_label("Paste a sample")).to_have_value("keep this")


def test_work_too_large_to_keep_says_so(page):
    page.goto("/generator")
    upload = {"name": "big.txt", "mimeType": "text/plain", "buffer": b"a" * 4_990_000}
    page.get_by_label("Upload text files").set_input_files(upload)
    expect(page.locator("#uploads li")).to_have_count(1)
    page.get_by_label("Paste a sample").fill("word " * 60_000)
    expect(page.get_by_text("A reload would lose it")).to_be_visible()
    page.get_by_role("button", name="Remove big.txt").click()
    expect(page.get_by_text("A reload would lose it")).to_be_hidden()


def test_a_threshold_is_taken_as_scores_are_printed_or_refused_at_once(page):
    threshold = page.get_by_label("Threshold", exact=True)
    threshold.fill("")
    threshold.press_sequentially("189,000")
    expect(page.locator("#used b")).to_have_text("189,000")
    pizza = page.locator("details", has_text="Free pizza").locator(".score")
    assert pizza.text_content() != "score 189,000"

    threshold.fill("0,5")
    expect(page.locator(".error")).to_contain_text("not '0,5'")
    expect(page.locator("#result")).to_have_css("opacity", "0.4")
    threshold.fill(page.locator("#mail-3 summary .score").inner_text().removeprefix("score"))
    expect(page.locator("#used b")).to_have_text("1.62 × 1010")
    expect(page.locator(".error")).to_be_hidden()


def test_sliding_until_no_ham_is_lost_misses_as_few_spams_as_the_button(page):
    while page.locator("#ham-errors b").inner_text() != "0":
        page.get_by_label("Slide the threshold").press("ArrowRight")
        settle(page)
    expect_errors(page, ham=0, spam=2)


def test_on_a_phone_the_found_threshold_and_each_words_score_are_in_sight(page):
    page.set_viewport_size({"width": 360, "height": 640})
    press(page, "Lose no ham")
    expect(page.locator("#used")).to_be_in_viewport()
    page.locator("#mail-3 summary").click()
    word = page.locator("#mail-3 .word", has_text="Congratulations")
    shown = word.evaluate("word => getComputedStyle(word, '::after').content")
    go_to(page, "Your own text")
    assert f"▲{score(page, 'congratulations'):g}" in shown.replace('"', "").replace(" ", "")


def test_changed_verdicts_stand_out_and_one_button_gives_the_clean_filter_back(page):
    def verdicts():
        settle(page)
        return page.locator(".verdict").all_inner_texts()

    page.get_by_label("Data set").select_option("Third Data Set")
    clean = verdicts()
    go_to(page, "Poisoning")
    page.get_by_label("Data set").select_option("Third Data Set")
    changed = [n for n, verdict in enumerate(verdicts()) if verdict != clean[n]]
    assert changed
    for n, mail in enumerate(page.locator("details").all()):
        expect(mail.locator(".tag")).to_have_count(int(n in changed))
    press(page, "Clean filter")
    assert verdicts() == clean
    expect(page.get_by_label("Poisoned spams")).to_have_value("0")


def test_a_result_looks_stale_while_the_form_says_something_else(page):
    go_to(page, "Your own text")
    score(page, "mortgage")
    expect(page.get_by_text("out of date")).to_be_hidden()
    page.get_by_label("Text", exact=True).fill("blog")
    expect(page.get_by_text("out of date")).to_be_visible()
    expect(page.locator("#result")).to_have_css("opacity", "0.4")
    press(page, "Classify")
    expect(page.get_by_text("out of date")).to_be_hidden()
    expect(page.locator("#result")).to_have_css("opacity", "1")


def test_a_paper_outlasts_a_corrected_name_and_can_be_copied_and_downloaded(page):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    go_to(page, "Paper")
    page.get_by_label("Author").fill("Zoe")
    press(page, "Generate a paper")
    first = page.locator("article").inner_text()
    page.get_by_label("Author").fill("Zoë #100%")
    press(page, "Update this paper")
    paper = page.locator("article").inner_text()
    assert paper == first.replace("Zoe", "Zoë #100%")

    page.get_by_role("button", name="Copy").click()
    expect(page.get_by_text("Copied.", exact=True)).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    saved = download.value.path().read_text("utf-8")
    assert saved == page.evaluate("navigator.clipboard.readText()")
    assert re.sub("(?m)^#+ ", "", saved).split() == paper.split()

    page.evaluate("() => { window.print = () => { window.printed = true } }")
    page.get_by_role("button", name="Print").click()
    assert page.evaluate("window.printed")

    page.get_by_label("Seed").fill("-1")  # No fresh seed is negative.
    press(page, "Another paper")
    assert int(page.get_by_label("Seed").input_value()) >= 0


def test_another_site_can_link_to_the_lab_but_not_drive_read_or_frame_it(browser, lab, other_site):
    (other_site.folder / "index.html").write_text(
        f"""<a href="{lab.url}">Link</a> <iframe src="{lab.url}"></iframe>
        <form method="post" action="{lab.url}text"><button name="text" value="hi">Post</button>"""
    )
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(other_site.url)
        assert "Machine learning lab" not in page.frames[1].content()
        read = "url => fetch(url).then(answer => answer.text(), () => 'blocked')"
        assert page.evaluate(read, lab.url) == "blocked"
        page.get_by_text("Post").click()
        expect(page.locator(".error")).to_contain_text("no requests from other sites")
        page.goto(other_site.url)
        page.get_by_text("Link").click()
        expect(page.locator("details")).to_have_count(10)
