import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifier.readers.parsing import html, markup

MANY_TAGS = "<i></i>" * 5000
PIECES = [
    *("<style>", "</style>", "<p style='", "'>", "<b>", "</b>", "<table>", "<td bgcolor=", ">"),
    *("color:", "font-size:", "rgb(", "1e999", "9" * 400, "-", ".", ",", ";", "{", "}", "/*", "*"),
    *("<frameset>", "<svg>", "<template>", "<script>", "<!--", "<a href>", "&#xd800;", "\0", " "),
    *(
        "&#" + "9" * 5000,
        "<p hidden>",
        "</p>",
        "<!--[if",
        ":not(",
        "[",
        ")",
        "{opacity:0}",
        "<p style=display:inline>",
        "</",
        "İ",
    ),
]


def shown(source):
    page = html.Pages().read(source)
    return f"{page.text}\n{page.more_text}".strip()


@pytest.mark.parametrize(
    "hidden",
    [
        *("<!-- X -->", "<script>X</script>", "<style>X{}</style>", "<title>X</title>"),
        *("<p hidden>X</p>", "<font color=White>X</font>", "<input type=hidden value=X>"),
        "<template><p>X</p></template>",
        *(
            f"<span style='{style}'><b>X</b></span>"
            for style in [
                *("display:none", "DISPLAY : None !important", "opacity:0", "visibility:hidden"),
                *("font-size:0", "color:#FFF", "color:transparent", 'font-family:"A B";opacity:0'),
            ]
        ),
        "<div style='display:none'><p style='display:block'>X</p></div>",
    ],
)
def test_text_that_is_surely_hidden_is_dropped(hidden):
    assert shown(f"before {hidden} after") == "before after"


@pytest.mark.parametrize("hidden", ["<p hidden>X</p>", "<style>X{}</style>", "<!-- X -->"])
def test_no_number_of_tags_makes_hidden_text_count(hidden):
    assert shown(f"{MANY_TAGS}before {hidden} after") == "before after"


@pytest.mark.parametrize(
    "visible",
    [
        "<b><div><span hidden></b>X",
        "<a title='<!--'>X",
        f"<textarea>{MANY_TAGS}<!--</textarea>X",
        "<font color=white><a href=x>X</a></font>",
    ],
    ids=["misnested", "attribute", "cut", "link"],
)
def test_no_number_of_tags_makes_visible_text_vanish(visible):
    assert "X" in shown(MANY_TAGS + visible)


@pytest.mark.parametrize(
    "hidden",
    [
        *(
            f"<span style='{style}'><b>X</b></span>"
            for style in [
                *("display:/**/none", "font-size:1px", "font:0.01em a", "color:#FEFEFE"),
                *("color:rgb(255, 255, 255)", "color:rgba(0,0,0,0)", "color:rgb(100%,100%,100%)"),
                *("opacity:5%", "clip-path:inset(100%)", "clip:rect(0,0,0,0);position:absolute"),
                *("position:absolute;left:-9999px", "display:block;height:0;overflow:hidden"),
                "color:#123;background:#112233",
            ]
        ),
        "<table bgcolor=black><tr><td><font color=#000000>X</font></table>",
        "<style>.a, #b {display: none}</style><p class='z a'>X</p><p id=b>X</p>",
        "<style>body [data-a~=b], a::odd(, {opacity: 0}</style><p data-a=b>X</p>",
        "<style>p > :nth-child(1) {color: #fff}</style><p><b>X</b></p>",
        "<style>div > b {font-size: 0}</style><div><b>X</b></div>",
    ],
)
def test_much_text_that_is_probably_hidden_is_read_apart_from_the_rest(hidden):
    without, whole = shown(f"buy {hidden} " * 8).splitlines()
    assert without.split() == ["buy"] * 8
    assert whole.count("X") >= 8


@pytest.mark.parametrize(
    "seam", ["<div style=display:inline>a</div>", "<div class=no style=display:none>x</div>a"]
)
def test_a_block_that_breaks_no_line_parts_no_word(seam):
    assert shown(f"vi{seam}gra " * 8).split()[:8] == ["viagra"] * 8


@pytest.mark.parametrize(
    "visible",
    [
        "<div style='font-size:0'><p style='font-size:14px'>X</p></div>",
        "<div style='font-size:0'><table><td>X</table></div>",
        "<div style='visibility:hidden'><p style='visibility:visible'>X</p></div>",
        "<html style='background:#000'><p style='color:#fff'>X",
        "<body bgcolor=navy text=white>X",
        "<div color=white>X</div>",
        "<div style='background:url(a.png)'><font color=white>X</font></div>",
        "<font color=white><a href=x>X</a></font>",
        "<style>@media print {p {display:none}} p:hover {display:none}</style><p>X</p>",
        "<style>p {display:none}</style><p style='display:block'>X</p>",
        "<style>.a {display:block !important}</style><p class=a style='display:none'>X</p>",
        "<p style='display:block!important;display:none'>X</p>",
        "<p hidden>hidden<p>X",
        "<div><template shadowrootmode=open><p>X</template></div>",
        "<?xml version='1.0'?><html><title/><p>X</p></html>",
        "<table hidden>X</table>",
        "<p><font size=5></p><div style='font-size:0'>X</div>",
        *("<noscript>X</noscript>", "<textarea>X</textarea>", "<svg><title/><text>X</text></svg>"),
        *("<svg><text><![CDATA[X]]></text></svg>", "<style style=display:block>X</style>"),
        *("<img alt=X>", "<input type=submit value=X>", "<style>p:after {content: 'X'}</style><p>"),
        "<!--[if mso]><xml><o:DPI>96</o:DPI></xml><p>X</p><![endif]-->",
        *("<a title='<!--'>X", "<a b=c='><!-->X", "<style><!--</style>X", "<!-- --!>X"),
    ],
)
def test_text_that_a_reader_can_see_is_kept(visible):
    assert shown(visible) == "X"


@pytest.mark.parametrize("padding", ["", MANY_TAGS], ids=["small", "large"])
def test_words_run_across_inline_tags_and_part_at_blocks(padding):
    source = "V<b>i</b><!-- x -->&#97;gra<p>one</p>two<br>three<table><td>four<td>five</table>six"
    assert shown(padding + source) == "Viagra one two three four five six"


@pytest.mark.parametrize("name", ["section", "article", "header", "footer", "form"])
def test_sections_part_words(name):
    assert shown(f"one<{name}>two</{name}>three") == "one two three"


def test_a_tag_that_a_browser_ignores_parts_no_word():
    assert shown("vi</div>a<td>gra") == "viagra"


def test_the_targets_of_links_forms_and_pictures_are_kept():
    page = html.Pages().read(
        "<a href='http://a/?x&amp;y&copy=1'>1</a><a href='#top'>2</a><img src='data:image/png,A'>"
        f"{MANY_TAGS}<form ACTION = http://b><img src=http://c src=http://d>"
        "<svg><a xlink:href=http://e>"
    )
    assert list(dict.fromkeys(page.links)) == [
        "http://a/?x&y&copy=1",
        "http://b",
        "http://c",
        "http://e",
    ]


@pytest.mark.parametrize(
    "source",
    [
        "<div>" * 9000 + "<br>" * markup.MAX_TAGS,
        "".join(f"<b hidden x={n}><p></i>" for n in range(5000)),
        "<a " + " ".join(f"a{n}" for n in range(100_000)) + ">",
        "<style>"
        + "a " * 100_000
        + "{color:red}"
        + "{" * 100_000
        + "content:" * 50_000
        + "</style>",
        "<p style='" + " " * 200_000 + "'>",
        "<svg>" + "<style style=display:block>some words" * 7000 + "<p>",
    ],
    ids=["depth", "unclosed", "attributes", "sheet", "style", "nested"],
)
def test_markup_that_stalls_a_browser_is_read_to_its_end(source):
    text = shown(source + "<hr> the <b>e&#110;d</b>")
    assert "the end" in text
    assert len(text) < 2 * len(source)


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=30).map("".join), min_size=10))
def test_no_markup_makes_it_raise_or_lose_what_came_before(pages):
    for source in pages:
        assert "first" in shown(f"<h1>first</h1>{source}").encode().decode()
