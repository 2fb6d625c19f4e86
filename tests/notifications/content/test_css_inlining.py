"""What inlining leaves for mail programs. tests/browser/test_inlined_css.py checks the look."""

import lxml.html
import pytest

from notifications.content.html import inline_css, to_text

DARK = "@media (prefers-color-scheme: dark)"


def styles(html):
    return [p.get("style") for p in lxml.html.fromstring(html).iter("p")]


def test_a_light_value_is_inlined_and_the_dark_rule_still_overrides_it():
    inlined = inline_css(f"<style>p{{color:#111}}{DARK}{{p{{color:#eee;top:0}}}}</style><p>a</p>")
    assert inlined == (
        f'<style>{DARK}{{p{{color:#eee !important;top:0}}}}</style><p style="color: #111;">a</p>'
    )


def test_a_value_stays_in_the_sheet_if_important_would_override_too_much():
    sheet = f"<style>p{{color:#111;top:0}}.a{{color:red}}{DARK}{{p{{color:#eee}}}}</style>"
    inlined = inline_css(f"<html>{sheet}<p>a</p><p class=a>b</p>")
    assert sheet in inlined and styles(inlined) == ["top: 0;", "top: 0; color: red;"]


@pytest.mark.parametrize("start", ["", "<html><body>"])
@pytest.mark.parametrize(
    "markup",
    [
        '<style data-css-inline="ignore">p{color:red}</style>',
        '<style media="(max-width: 600px)">p{color:red}</style>',
        "<!--[if !mso]><!--><style>p{color:red}</style><!--<![endif]-->",
        "<!--[if !mso]>--><style>p{color:red}</style><!--<![endif]-->",
        "<![if !mso]><style>p{color:red}</style><![endif]>",
        "<!--[if mso]><style>p{color:red}</style><v:rect/><![endif]-->",
        "<!-- <style>p{color:red}</style> -->",
    ],
)
def test_conditional_markup_is_kept_as_written_and_not_inlined(start, markup):
    inlined = inline_css(f"{start}{markup}<style>p{{top:0}}</style><p>a</p>")
    assert markup in inlined and styles(inlined) == ["top: 0;"]


def test_a_sheet_for_outlook_still_overrides_an_inlined_value():
    inlined = inline_css(
        "<style>p{top:0}</style><!--[if mso]><style>p{top:1px}</style><![endif]--><p>"
    )
    assert "p{top:1px !important}" in inlined


def test_a_fragment_does_not_override_its_layout():
    source = f"<style>div{{color:red}}{DARK}{{div{{color:pink}}}}</style><div>a</div>"
    assert "!important" not in inline_css(source)
    assert "!important" in inline_css(f"<html>{source}")


def test_a_fragment_s_link_colour_is_inlined_beside_a_hover_rule():
    inlined = inline_css("<style>a{color:red}a:hover{color:blue}</style><a>a</a>")
    assert inlined == '<style>a:hover{color:blue !important}</style><a style="color: red;">a</a>'


@pytest.mark.parametrize("start", ["", "<html><body>"])
@pytest.mark.parametrize(
    "markup",
    [
        "<p>",
        "<textarea>",
        "<noscript>",
        "<svg><style>",
        "<svg><style/x>",
        "<svg><script>",
        "<math><iframe>",
    ],
)
def test_escaped_data_stays_escaped(start, markup):
    data = "&lt;img src=x&gt;"
    assert data in inline_css(f"{start}<style>p{{top:0}}</style>{markup}{data}")


def test_a_sheet_that_a_loop_repeats_stays_within_the_time_limit():
    item = "<style>p{top:0}@media print{p{top:1px}}</style><p>a</p>"
    inlined = inline_css(f"{item}<style>p{{top:2px}}</style>{item * 2999}")
    assert styles(inlined) == ["top: 0;"] * 3000
    assert to_text(inlined).split() == ["a"] * 3000


def test_a_sheet_inside_an_attribute_is_not_the_mail_s():
    image = '<img src="data:image/svg+xml,<svg><style>p{left:0}</style></svg>">'
    assert styles(inline_css(f"<style>p{{top:0}}</style>{image}<p>a</p>")) == ["top: 0;"]


def test_a_fragment_keeps_only_the_selectors_that_were_not_inlined():
    inlined = inline_css("<style>p, :is(h1, h2), p:hover {top:0}</style><p>a</p>")
    assert inlined.startswith("<style>:is(h1, h2),p:hover{top:0") and styles(inlined) == ["top: 0;"]


def test_an_ignored_element_keeps_its_rule_in_the_sheet():
    inlined = inline_css('<style>p{top:0}</style><p data-css-inline="ignore">a</p><p>b</p>')
    assert "p{top:0}" in inlined and styles(inlined) == [None, "top: 0;"]


def test_a_blank_first_line_of_a_pre_is_kept():
    assert inline_css("<style>p{top:0}</style><pre>\n\na</pre>").endswith("<pre>\n\na</pre>")


def test_values_reach_the_attribute_whole():
    sheet = """p{font-family:"A;}", "B's";/* c:d; */background:red;background:url(a;b?c&copy=1)}"""
    inlined = inline_css(f'<style>{sheet}</style><p style="mask:url(?a&amp;amp;b)">')
    assert styles(inlined) == [
        """font-family: "A;}", "B's"; background: red; background: url(a;b?c&copy=1); """
        "mask: url(?a&amp;b);"
    ]


def test_mails_that_share_a_sheet_get_their_own_styles():
    sheet = f"<style>p{{color:red}}{DARK}{{p{{color:pink}}}}</style>"
    assert "!important" in inline_css(f"{sheet}<p>a</p>")
    assert "!important" not in inline_css(f'{sheet}<p>a</p><p style="color:blue">b</p>')
