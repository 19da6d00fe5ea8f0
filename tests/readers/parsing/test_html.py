import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifier.readers.parsing import html

LARGE = "<i></i>" * 500
PIECES = [
    *("<style>", "</style>", "<p style='", "'>", "<b>", "</b>", "<table>", "<td bgcolor=", ">"),
    *("color:", "font-size:", "rgb(", "1e999", "9" * 400, "-", ".", ",", ";", "{", "}", "/*", "*"),
    *("<frameset>", "<svg>", "<template>", "<script>", "<!--", "<a href>", "&#xd800;", "\0", " "),
]


def shown(markup):
    return html.Pages().read(markup)


@pytest.mark.parametrize("padding", ["", LARGE], ids=["small", "large"])
@pytest.mark.parametrize(
    "hidden",
    [
        *("<!-- X -->", "<script>X</script>", "<style>X{}</style>", "<title>X</title>"),
        *("<p hidden>X</p>", "<template><p>X</p></template>", "<font color=White>X</font>"),
        *(
            f"<span style='{style}'><b>X</b></span>"
            for style in [
                *("display:none", "DISPLAY : None !important", "display:/**/none", "opacity:0"),
                *("visibility:hidden", "font-size:0", "font-size:1px", "font:0.01em a"),
                *("color:#FEFEFE", "color:rgb(255, 255, 255)", "color:rgba(0,0,0,0)"),
                *("color:transparent", "color:#ffffff00", "color:rgb(100%,100%,100%)"),
                *("color:hsl(0,0%,100%)", "color:#fff;background:#fff none", "opacity:5%"),
                *(
                    "color:green;background:#008000",
                    "font:normal 0px Arial",
                    "clip-path:inset(100%)",
                ),
                *("clip:rect(0,0,0,0);position:absolute", "position:absolute;left:-9999px"),
                "display:block;height:0;overflow:hidden",
                "color:#123;background:#112233",
            ]
        ),
        "<div style='max-height:0;overflow-y:hidden'>X</div><p style='text-indent:-9999px'>X</p>",
        "<div style='font-size:0'><p style='font-size:1em'>X</p></div>",
        "<table bgcolor=black><tr><td><font color=#000000>X</font></table>",
        "<div style='display:none'><p style='display:block'>X</p></div>",
        "<style>.a, #b {display: none}</style><p class='z a'>X</p><p id=b>X</p>",
        "<style>div b {font-size: 0}</style><div><p><b>X</b></p></div>",
        "<style>p.a {display: none} p {display: block}</style><p class=a>X</p>",
    ],
)
def test_hidden_text_is_not_visible(hidden, padding):
    assert shown(f"{padding}before {hidden} after") == "before after"


@pytest.mark.parametrize(
    "visible",
    [
        "<div style='font-size:0'><p style='font-size:14px'>X</p></div>",
        "<div style='visibility:hidden'><p style='visibility:visible'>X</p></div>",
        "<body bgcolor=navy text=white>X",
        "<div style='background:url(a.png)'><font color=white>X</font></div>",
        "<font color=white><a href=x>X</a></font>",
        "<p style='height:0;opacity:0.5;margin-left:-5px'>X</p>",
        "<style>@media print {p {display:none}} p:hover {display:none}</style><p>X</p>",
        "<style>.other p {display:none}</style><p>X</p>",
        "<style>p {display:none}</style><p style='display:block'>X</p>",
        "<noscript>X</noscript>",
        "<style media=print>p {display:none}</style><p>X</p>",
        "<style>.a {display:none} @media screen {.a {display:block}}</style><p class=a>X</p>",
        "<style>.a {display:block !important}</style><p class=a style='display:none'>X</p>",
        "<style>body > p {display:none}</style><div><p>X</p></div>",
        "<p style='background-image:none;background-color:#000;color:#fff'>X</p>",
        "<p style='background-color:#fff;background:#000;color:#fff'>X</p>",
        "<p style='left:-9999px'>X</p>",
        "<span style='height:0;overflow:hidden'>X</span>",
        *(f"<p style='font-size:{size}'>X</p>" for size in ("2mm", "1pc", "2ex", "2vh")),
    ],
)
def test_text_that_only_looks_hidden_is_visible(visible):
    assert shown(visible) == "X"


@pytest.mark.parametrize("padding", ["", LARGE], ids=["small", "large"])
def test_words_run_across_inline_tags_and_part_at_blocks(padding):
    markup = "V<b>i</b><!-- x -->&#97;gra<p>one</p>two<br>three<table><td>four<td>five</table>six"
    assert shown(padding + markup) == "Viagra one two three four five six"


def test_link_targets_are_kept_once_each():
    pages = html.Pages()
    pages.read("<a href='http://a/?x&amp;y'>1</a><a href='#top'>2</a><img src='data:image/png,A'>")
    pages.read("<form action=http://b><img src=http://c><a href='http://a/?x&y'>")
    assert list(pages.links) == ["http://a/?x&y", "http://b", "http://c"]


@pytest.mark.parametrize(
    "markup",
    [
        "<div>" * 100_000,
        "".join(f"<b x={n}><p>" for n in range(20_000)),
        "<a " + " ".join(f"a{n}" for n in range(100_000)) + ">",
        "".join(f"<body a{n} b{n} c{n} d{n} e{n} f{n}>" for n in range(7000)),
        "".join(f"<i a{n} b{n} c{n} d{n}>" + " " * 99 for n in range(7000)),
    ],
    ids=["depth", "unclosed", "attributes", "bodies", "length"],
)
def test_markup_that_stalls_a_browser_is_read_to_its_end(markup):
    assert shown(markup + " the end").endswith("the end")


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=30).map("".join), min_size=10))
def test_no_markup_makes_it_raise_or_lose_what_came_before(pages):
    for markup in pages:
        assert shown(f"<h1 style='color:red;font-size:9px'>first</h1>{markup}").startswith("first")
