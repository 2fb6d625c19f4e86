"""The text part that is made from HTML."""

from pathlib import Path

import pytest

from notifications.content import html
from notifications.content.html_text import to_text

MAILS = sorted(Path(__file__).with_name("mails").glob("*.html"))
URL = "https://a.example/x"
PROSE = "This column has a whole sentence in it, which goes on for more than a few words."


@pytest.mark.parametrize("mail", MAILS, ids=lambda path: path.stem)
def test_a_designed_mail_reads_the_same_inlined_or_not(mail):
    source, expected = mail.read_text(), mail.with_suffix(".txt").read_text().strip()
    assert html.to_text(source) == expected
    assert html.to_text(html.inline_css(source)) == expected


@pytest.mark.parametrize(
    "hidden",
    [
        '<div style="DISPLAY: None !important">x</div>',
        "<div hidden>x</div>",
        '<div style="max-height:0px;overflow:hidden">x</div>',
        '<span style="mso-hide:all;font-size:1px">x</span>',
        "<style>@media screen and (min-width: 480px) { i { display: none } }</style><i>x</i>",
        '<table style="display:block;max-height:0;overflow:hidden"><tr><td>x</table>',
        '<span style="opacity:0">x</span>',
        '<span style="visibility:hidden">x</span>',
        "<style>body > .a i, #b { display: none }</style><p class=a><i>x</i></p><p id=b>x</p>",
        "<style>.a { max-height: 0 } .b { overflow: hidden }</style><p class='a b'>x</p>",
        "<table><tr hidden><td>x</td></tr><tr><td style='display:none'>x</td></tr></table>",
        "<ul><li hidden>x</li></ul>",
        "<!--[if mso]><p>x</p><![endif]-->",
        "&#847;&zwnj;&nbsp;&#8203;&#65279; &shy;&#8199;" * 50,
    ],
)
def test_hidden_content_is_left_out(hidden):
    assert to_text(f"<body>{hidden}<p>Hello</p>") == "Hello"


@pytest.mark.parametrize(
    "source",
    [
        '<div style="font-size:0"><p style="font-size:14px">Hello</p></div>',
        '<p style="max-height:0">Hello</p>',
        '<p style="overflow:hidden;opacity:0.9;height:10px">Hello</p>',
        '<style>p { display: none }</style><p style="display:block">Hello</p>',
        "<style>.a { display: block } p { display: none }</style><p class=a>Hello</p>",
        "<style>@media (max-width: 600px) { p { display: none } }</style><p>Hello</p>",
        "<style>p:hover, p::after, p:odd(, p > { display: none }</style><p>Hello</p>",
        '<p style="mso-hide:all">Hello</p>',
        "<style>@media yahoo, screen and (min-width:0) { p { display: none } }</style><p>Hello",
        '<table><tr><td style="max-width:0;overflow:hidden">Hello</table>',
        "<style>p{display:none} @media (min-width: 600px) { p{display:block} }</style><p>Hello",
        "<style>p { height: 0; overflow: hidden } .a { height: auto }</style><p class=a>Hello",
        "<style>p { font-size: 0 } .a { font-size: 14px }</style><p class=a>Hello",
        '<p style="opacity:0;animation:fade-in 1s forwards">Hello</p>',
        '<p hidden style="display:block">Hello</p>',
        "<html><head><title/></head><body>Hello",
        "<!--[if !mso]><!--><p>Hello</p><!--<![endif]-->",
        "<html><body></body></html>Hello",
    ],
)
def test_visible_content_is_kept(source):
    assert to_text(source) == "Hello"


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (f'See<a href="{URL}"> this </a>now', f"See [this]({URL}) now"),
        (f'<a href="{URL}">{URL}</a>', URL),
        (f'<a href="{URL}"><img alt="Logo"></a>', f"[Logo]({URL})"),
        (f'<a href="{URL}" title="Home"><img></a>', f"[Home]({URL})"),
        (f'<a href="{URL}"><img alt="icon"> Go</a>', f"[Go]({URL})"),
        (f'<a href="{URL}"><img></a>', URL),
        (f'<a href="{URL}"><img></a><a href="{URL}">Go</a>', f"[Go]({URL})"),
        (f'a<a href="{URL}"></a>', "a"),
        (f'<a href="{URL}"><svg><path/></svg></a>', URL),
        (f'<a href="{URL}">{URL}</a>を開く', f"{URL} を開く"),
        ('<a href="#top">Top</a> <a>Up</a>', "Top Up"),
        ('<a href="tel:+15550100">+1 555 0100</a>', "+1 555 0100"),
        (f'<a href="{URL}"><table><tr><td><h2>A</h2>b</td></tr></table></a>', f"A\n\nb\n{URL}"),
    ],
)
def test_a_link_has_a_name_or_is_a_bare_url(source, text):
    assert to_text(source) == text


@pytest.mark.parametrize(
    ("cells", "text"),
    [
        (["Total", "&nbsp;", "$5"], "Total | $5"),
        (["<p>Mug</p><p>Blue</p>", "$5"], "Mug, Blue | $5"),
        ([PROSE, "$5"], f"{PROSE} | $5"),
        ([PROSE, PROSE], f"{PROSE}\n\n{PROSE}"),
        (["a<br>b", "c<br>d"], "a\nb\n\nc\nd"),
        (["•", "Fast"], "• Fast"),
    ],
)
def test_data_is_a_line_and_layout_columns_follow_one_another(cells, text):
    assert to_text("<table><tr>" + "".join(f"<td>{cell}</td>" for cell in cells)) == text


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("", ""),
        ("a<br>b<br><br><br>c<div>d</div><div><br></div><div>e</div>", "a\nb\n\nc\nd\n\ne"),
        ("<b>a</b>b <i>c</i>\n<i>d</i>", "ab c d"),
        ("<pre>  a  b\n\n\n c</pre>", "  a  b\n\n\n c"),
        ('<p style="white-space:pre-line">a\n  b</p>', "a\nb"),
        ('<ol start="9"><li>a<br>b<li>c</ol>', "9. a\n   b\n10. c"),
        ("<blockquote><p>a</p><p>b</p></blockquote>", "> a\n>\n> b"),
        ("می\u200cخواهم 👩\u200d💻 10\xa0€", "می\u200cخواهم 👩\u200d💻 10\xa0€"),
        ("<b>10</b>&nbsp;<b>€</b>", "10 €"),
        ('<div style="display:flex"><b>Items 2</b><b>5.00</b></div>', "Items 2 5.00"),
        ('Items 2<b style="float:right">5.00</b>', "Items 2 5.00"),
        ("$19<sup>99</sup> on the 1<sup>st</sup>", "$19^99 on the 1st"),
        ("<tr><td>Mugs<td>2<tr><td>Cups<td>5", "Mugs | 2\nCups | 5"),
        ('<table><tr style="white-space:pre-line"><td>a\nb<tr><td>c\nd</table>', "a\nb\n\nc d"),
        ('<ol><li value="5"><q>a</q><li>b</ol>', '5. "a"\n6. b'),
        ("a\1b\2c\5d", "abcd"),
        ('<img alt="Half price today">', "Half price today"),
    ],
)
def test_structure_and_spelling_are_kept(source, text):
    assert to_text(source) == text


def test_a_long_digest_with_unclosed_tags_loses_no_item():
    source = "".join(f"<div><font>Item {n}" for n in range(600))
    assert html.to_text(source).splitlines() == [f"Item {n}" for n in range(600)]
