"""An inlined mail has the computed styles of its original, whatever the screen and the state."""

import itertools
import random

import pytest

from notifications.content.html import inline_css
from tests.notifications.content.test_html_text import MAILS

pytestmark = [pytest.mark.needs("chromium"), pytest.mark.embedded]

READ_STYLES = """names => [document.documentElement, ...document.querySelectorAll("body, body *")]
  .map(element => {
    const style = getComputedStyle(element);
    const read = name => `${name}: ${style.getPropertyValue(name)}`;
    return [...(names ?? style), "--a"].map(read).join("\\n");
  })"""

SELECTORS = (
    *("p", "div", "*", ".a", ".b", "p.a", "#c", "div p", "div > .b", ".a, #c", "p:first-child"),
    *("p:hover", "p, p:hover", "div:hover .a", "p:not(:hover)", ":is(#c, .b)", ":where(.a)"),
    *("[data-ogsc] .a", "[data-ogsc] p", "p:not(.a)", ".b, p:unknown", "p::before, .a"),
)
PROPERTIES = (
    *("color: rgb(N, 0, 0)", "--a: N", "margin: Npx", "margin-left: Npx", "margin-inline: Npx"),
    *("font: Npx serif", "line-height: Npx", "border: Npx solid", "border-top-width: Npx"),
    "border-width: Npx",
)
LONGHANDS = ["color", "margin-left", "margin-top", "font-size", "line-height", "border-width"]
RULES = (
    *["RULE"] * 5,
    "@media (prefers-color-scheme: dark) { RULE }",
    "@media (max-width: 600px) { RULE }",
    "@supports (display: grid) { @media (min-width: 600px) { RULE } }",
    "@layer base { RULE }",
)
SHEETS = (
    *["<style>CSS</style>"] * 5,
    '<style media="(max-width: 600px)">CSS</style>',
    '<style data-css-inline="ignore">CSS</style>',
    "<!--[if !mso]><!--><style>CSS</style><!--<![endif]-->",
)
ODD_CSS = (
    ".a { color: red; &:hover { color: blue } } div { .b { color: green } } .b { color: pink }",
    "p { color: red; color: nonsense } .a { margin: 1px; font-family: 'A\n; color: blue }",
    "p { color: red }; .a { color: blue } } .b { color: green } #c { margin: 3px",
    "p, .1a { color: red } p, { margin: 1px }",
    "@scope (div) { p { line-height: 3 } } * { font: 9px serif }",
    "p { color: red } @media (max-width: 600px) { p { color: blue /* last */ } .a { all: unset } }",
)


@pytest.fixture(scope="module")
def page(browser):
    with browser.new_context(offline=True) as context:
        yield context.new_page()


def looks(page, html, names=None):
    """Each element's styles on each kind of screen, then under the pointer, then in Outlook."""
    page.set_content(html)
    found = {}
    for width, scheme in itertools.product((375, 1000), ("light", "dark")):
        page.set_viewport_size({"width": width, "height": 800})
        page.emulate_media(color_scheme=scheme)
        found[width, scheme] = page.evaluate(READ_STYLES, names)
    # A real pointer would lose an element that a hover rule moves.
    tools = page.context.new_cdp_session(page)
    root = tools.send("DOM.getDocument")["root"]["nodeId"]
    tools.send("CSS.enable")
    hovered = tools.send("DOM.querySelectorAll", {"nodeId": root, "selector": "a, div.b, #c"})
    for node in hovered["nodeIds"]:
        tools.send("CSS.forcePseudoState", {"nodeId": node, "forcedPseudoClasses": ["hover"]})
    found["hover"] = page.evaluate(READ_STYLES, names)
    page.evaluate("document.body.setAttribute('data-ogsc', '')")
    found["outlook"] = page.evaluate(READ_STYLES, names)
    tools.detach()
    return found


def differences(page, source, names=None):
    inlined = inline_css(source)
    before, after = looks(page, source, names), looks(page, inlined, names)
    return [
        (state, index, set(old.splitlines()) ^ set(new.splitlines()))
        for state in before
        for index, (old, new) in enumerate(zip(before[state], after[state], strict=True))
        if old != new
    ]


def sample_body(style=lambda: ""):
    return (
        f'<div style="{style()}"><p class="a" style="{style()}">a</p><p class="a b">b</p></div>'
        f'<div class="b"><p>c</p><p id="c" class="a" style="{style()}">d</p></div>'
    )


def random_mail(seed):
    dice = random.Random(seed)

    def declarations(most):
        return ";".join(
            dice.choice(PROPERTIES).replace("N", str(dice.randint(1, 30)))
            + (" !important" if dice.random() < 0.15 else "")
            for _ in range(dice.randint(most // 3, most))
        )

    def rule():
        text = f"{dice.choice(SELECTORS)} {{ {declarations(3)} }}"
        return dice.choice(RULES).replace("RULE", text)

    sheets = (dice.choice(SHEETS).replace("CSS", rule() + rule() + rule()) for _ in range(4))
    return (
        dice.choice(("", "<!doctype html>"))
        + "".join(sheets)
        + sample_body(lambda: declarations(1))
    )


@pytest.mark.parametrize("mail", MAILS, ids=lambda path: path.stem)
def test_a_designed_mail_looks_the_same(page, mail):
    source = mail.read_text()
    assert inline_css(source).count(' style="') > source.count(' style="') + 2
    assert differences(page, source) == []


@pytest.mark.parametrize("css", ODD_CSS)
def test_nested_and_faulty_css_looks_the_same(page, css):
    assert differences(page, f"<html><style>{css}</style>{sample_body()}", LONGHANDS) == []


@pytest.mark.parametrize("seed", range(15))
def test_competing_rules_keep_their_order(page, seed):
    assert differences(page, random_mail(seed), LONGHANDS) == []
