"""Generated pages in a real browser: a word that we drop must change no pixel."""

import random
import shutil

import pytest
from playwright.sync_api import sync_playwright

from classifier.readers.parsing import html

# Two words of one width, so that swapping them moves nothing else.
WORD, OTHER_WORD = "1818", "8181"
HIDING = [
    *("display:none", "opacity:0", "visibility:hidden", "font-size:0", "font-size:0px"),
    *("color:#fff", "color:white", "color:transparent", "display:none !important"),
]
OTHER = [
    *("display:block", "display:contents", "display:inline!important", "opacity:1", "all:initial"),
    *("visibility:visible", "font-size:14px", "font:14px serif", "font-size:medium", "color:red"),
    *("background:#000", "background:linear-gradient(red,blue)", "background-clip:text"),
    *("text-shadow:0 0 1px red", "-webkit-text-stroke:1px red", "filter:invert(1)", "zoom:2"),
    *("-webkit-text-fill-color:red", "box-shadow:0 0 0 99px red", "color-scheme:dark", "x:(", "/*"),
    *("font-family:'a", "font-weight:bold", "d\\69splay:block", "animation:show 9s paused", "!"),
]
ATTRIBUTES = [
    *(
        "hidden",
        "hidden=until-found",
        "color=white",
        "color=#fff",
        "color=red",
        "size=4",
        "class=a",
    ),
    *("bgcolor=black", "bgcolor=white", "text=white", "href=#", "title='>'", 'x"', "open", "/"),
]
COMMON = ["div", "p", "span", "font", "b"]
RARE = """a table tr td li ul h1 button select option mark big small center html body form svg text
    textarea title style xmp noscript details dialog marquee nobr br hr label pre dd iframe"""
SELECTORS = ["*", "p", "div > *", ".a", "html", "span", "[hidden]", "div::first-line", "title"]
ODDITIES = ["<!--", "-->", "<!-->", "<", "<!x>", "<meta name=color-scheme content=dark>", "</", " "]

DRAW = """pages => {
    document.body.replaceChildren();
    for (const page of pages) {
        const frame = document.createElement("iframe");
        frame.sandbox = "allow-same-origin";
        frame.style = "width: 200px; height: 150px; border: 0; float: left";
        document.body.append(frame);
        frame.contentDocument.write(page);
        frame.contentDocument.close();
    }
}"""
AT_ONCE = 100


def generated(seed):
    """A small page of careless markup, with WORD in it once."""
    chance = random.Random(seed)

    def declarations():
        pools = chance.choices([HIDING, OTHER], k=chance.choice([1, 1, 1, 2, 3]))
        return ";".join(map(chance.choice, pools))

    def piece():
        name = chance.choice(COMMON if chance.random() < 0.65 else RARE.split())
        weight = chance.choice(["", "!important"])
        rule = f"{chance.choice(SELECTORS)}{{{chance.choice(OTHER)}{weight}}}"
        kinds = {
            f'<{name} style="{declarations()}">': 8,
            f"<{name} {chance.choice(ATTRIBUTES)}>": 4,
            f'<{name} {chance.choice(ATTRIBUTES)} style="{declarations()}">': 2,
            f"<{name}>": 4,
            f"</{name}>": 4,
            f"<style>@keyframes show{{from{{opacity:1}}}}{rule}</style>": 0.3,
            f"<style>{rule}</style>": 1,
            chance.choice(ODDITIES): 1,
        }
        return chance.choices(list(kinds), list(kinds.values()))[0]

    before, after = ("".join(piece() for _ in range(chance.randrange(n))) for n in (8, 3))
    # Some pages are long, since those are parsed another way.
    start = chance.choice(["", "<!doctype html>"]) + "<!>" * chance.choice([0, 0, 0, 1000])
    return start + before + WORD + after


@pytest.fixture(scope="module")
def shows_word(missing):
    """Call with pages, to learn whether any of them shows WORD."""
    names = ["chromium", "chromium-browser", "google-chrome"]
    path = next(filter(None, map(shutil.which, names)), None) or missing("chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path)
        tab = browser.new_page(viewport={"width": 2040, "height": 1540}, offline=True)

        def picture(pages):
            tab.evaluate(DRAW, pages)
            return tab.screenshot()

        yield lambda pages: picture(pages) != picture([x.replace(WORD, OTHER_WORD) for x in pages])


def seen_among(pages, shows_word):
    """The pages that show WORD, found by halving."""
    if len(pages) <= AT_ONCE and not shows_word(pages):
        return []
    if len(pages) == 1:
        return pages
    middle = len(pages) // 2
    return seen_among(pages[:middle], shows_word) + seen_among(pages[middle:], shows_word)


def test_the_browser_tells_a_visible_word_from_a_hidden_one(shows_word):
    visible = f"<p style='color:#fff;background:#eee'>{WORD}"
    assert seen_among([f"<p hidden>{WORD}", visible], shows_word) == [visible]


def test_no_word_that_the_browser_shows_is_dropped(shows_word):
    read = {source: html.Pages().read(source) for source in map(generated, range(1000))}
    dropped = [source for source, page in read.items() if WORD not in page.text + page.more_text]
    assert len(dropped) > 100
    assert seen_among(dropped, shows_word) == []
