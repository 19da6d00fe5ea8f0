"""Reload, Back, choosing files and printing, in both Chromium and Firefox."""

import base64
import io
import re
import shutil
import time
import unicodedata

import pytest
from marionette_driver.marionette import Marionette
from playwright.sync_api import sync_playwright
from pypdf import PdfReader

# Firefox looks up no name and uses no proxy, so it can reach only this machine's own address.
OFFLINE = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
}
# What a student sees of a page.
SEEN = """({
  fields: [...document.querySelectorAll("form :is(input, select, textarea)")]
    .map((field) => field.type === "checkbox" ? field.checked : field.value),
  uploads: document.querySelector("#uploads")?.innerText ?? "",
  result: document.querySelector("#result").innerText,
  opened: [...document.querySelectorAll("details[open]")].map((mail) => mail.id),
  isStale: !!document.querySelector(".stale"),
  address: location.href,
})"""


class Tab:
    """The steps that the tests take. Playwright cannot drive an ordinary Firefox."""

    def wait(self, condition):
        deadline = time.monotonic() + 60
        while not self.run(f"!!({condition})"):
            assert time.monotonic() < deadline, condition
            time.sleep(0.02)

    def seen(self):
        self.wait("document.querySelector('.scripted #result:not([aria-busy=true])')")
        return self.run(SEEN)

    def text(self, selector):
        self.seen()
        return self.run(f"document.querySelector({selector!r}).innerText")

    def press(self, selector):
        self.click(selector)
        self.seen()

    def upload(self, *paths, listed):
        self.choose(paths)
        self.wait(f"document.querySelectorAll('#uploads li').length === {listed}")

    def printed(self):
        pages = PdfReader(io.BytesIO(self.pdf())).pages
        text = "".join(page.extract_text() for page in pages)
        return "".join(unicodedata.normalize("NFKC", text).split())  # Without ligatures.


class Chromium(Tab):
    def __init__(self, page):
        self.open, self.reload, self.back = page.goto, page.reload, page.go_back
        self.click, self.fill, self.run, self.pdf = page.click, page.fill, page.evaluate, page.pdf
        self.select, self.close = page.select_option, page.close
        self.choose = lambda paths: page.set_input_files("#upload", paths)


class Firefox(Tab):
    def __init__(self, client):
        self.client, self.first = client, client.current_window_handle
        client.switch_to_window(client.open(type="tab")["handle"])
        self.open, self.reload, self.back = client.navigate, client.refresh, client.go_back

    def find(self, selector):
        return self.client.find_element("css selector", selector)

    def click(self, selector):
        self.find(selector).click()

    def fill(self, selector, text):
        self.find(selector).clear()
        self.find(selector).send_keys(text)

    def select(self, selector, option):
        self.find(selector).find_element("xpath", f"option[.='{option}']").click()

    def choose(self, paths):
        self.find("#upload").send_keys("\n".join(map(str, paths)))

    def run(self, expression):
        return self.client.execute_script(f"return {expression}")

    def pdf(self):
        return base64.b64decode(self.client._send_message("WebDriver:Print", {}, key="value"))

    def close(self):
        self.client.close()
        self.client.switch_to_window(self.first)


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def new_tab(request, missing, tmp_path_factory):
    if request.param == "chromium":
        path = request.getfixturevalue("chromium")
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=path)
            yield lambda: Chromium(browser.new_page())
        return
    path = shutil.which("firefox-esr") or shutil.which("firefox") or missing("firefox")
    log = str(tmp_path_factory.mktemp("firefox") / "log")
    client = Marionette(
        bin=path, app="fxdesktop", port=0, headless=True, prefs=OFFLINE, gecko_log=log
    )
    try:
        client.start_session()
        yield lambda: Firefox(client)
    finally:
        client.cleanup()


@pytest.fixture
def tab(new_tab):
    tab = new_tab()
    yield tab
    tab.close()


@pytest.fixture
def essays(tmp_path):
    (tmp_path / "summer.txt").write_text("Mon été.", "utf-16")
    (tmp_path / "winter.txt").write_text("Cold snow.")
    return tmp_path / "summer.txt", tmp_path / "winter.txt"


def use_data_sets(tab, essays):
    tab.select("#set", "Third Data Set")
    tab.press("[name=find][value=ham]")
    tab.click("#mail-2 summary")
    tab.click("#mail-7 summary")


def use_own_text(tab, essays):
    tab.fill("#text", "my secret\nmortgage")
    tab.select("#classifier", "bayes")
    tab.press(".primary")


def use_poisoning(tab, essays):
    tab.fill("#padding", "secret I")
    tab.fill("#spams", "300")
    tab.fill("#threshold", "50")
    tab.press("#mail-1 summary")


def use_generator(tab, essays):
    tab.click("[value='English news']")
    tab.fill("#text", "a secret")
    tab.upload(*essays, listed=2)
    tab.fill("#k", "1")
    tab.press(".primary")


def use_paper(tab, essays):
    tab.fill("#author", "A. Secret")
    tab.press(".primary")


WORK = {
    "": use_data_sets,
    "text": use_own_text,
    "poisoning": use_poisoning,
    "generator": use_generator,
    "paper": use_paper,
}


@pytest.mark.parametrize("path", WORK)
def test_work_survives_reload_and_back_and_stays_out_of_the_address(
    tab, lab, other_site, essays, path
):
    tab.open(lab.url + path)
    fresh = tab.seen()
    WORK[path](tab, essays)
    work = tab.seen()
    assert work["result"] != fresh["result"]
    assert (work["address"], work["isStale"]) == (lab.url + path, False)

    tab.reload()
    assert tab.seen() == work
    for elsewhere in (lab.url + ("paper" if path != "paper" else ""), other_site.url):
        tab.open(elsewhere)
        tab.back()
        assert tab.seen() == work

    tab.run("document.body.id = 'old'")
    tab.click("#clear")
    tab.wait("document.body?.id === ''")
    assert tab.seen() == fresh


def test_a_draft_that_was_never_sent_is_kept_too(tab, lab):
    tab.open(lab.url + "text")
    tab.fill("#text", "half a thou")
    draft = tab.seen()
    tab.reload()
    assert tab.seen() == draft
    assert draft["fields"][0] == "half a thou"


def test_files_chosen_one_after_another_are_all_used_and_each_can_be_removed(tab, lab, essays):
    summer, winter = essays
    tab.open(lab.url + "generator")
    tab.upload(summer, listed=1)
    tab.upload(winter, listed=2)
    tab.press(".primary")
    assert {"été", "snow"} <= set(re.findall(r"\w+", tab.text("#passage")))

    tab.click("[aria-label='Remove summer.txt']")
    assert tab.seen()["isStale"]
    tab.press(".primary")
    assert set(re.findall(r"\w+", tab.text("#passage"))) == {"Cold", "snow"}


def test_the_largest_upload_survives_a_reload(tab, lab, tmp_path):
    (tmp_path / "novel.txt").write_text("x" * 4_990_000)
    tab.open(lab.url + "generator")
    tab.upload(tmp_path / "novel.txt", listed=1)
    tab.reload()
    assert "novel.txt" in tab.text("#uploads")


def test_a_paper_prints_whole_and_alone(tab, lab):
    tab.open(lab.url + "paper")
    use_paper(tab, None)
    assert tab.printed() == "".join(tab.text("article").split())


def test_printed_results_state_the_threshold_and_leave_out_the_form(tab, lab):
    tab.open(lab.url)
    tab.fill("#threshold", "189,000")
    tab.seen()
    printed = tab.printed()
    assert "Threshold189,000" in printed
    assert "Photosfromthehike" in printed
    assert "Classify" not in printed
