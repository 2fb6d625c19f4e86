import time

import lxml.html
import pytest

from notifications.content import html
from notifications.content.liquid import LiquidError

BRANDING = {"logo_url": "https://acme.example/logo.png", "color": "#0a7d55", "footer": "R&D <Ltd>"}
LINK = "/preferences/sample"


def shown(tenant, parts=None, status=200, key="t", **sample):
    draft = {"content": {"en": parts}} if parts else {}
    return tenant.post(f"templates/{key}/render", draft | sample).expect(status)


def test_a_fragment_is_sent_in_the_branded_layout(tenant, mail_server):
    tenant.patch("", {"branding": BRANDING}).expect(200)
    tenant.smtp(mail_server)
    tenant.template("t", subject="Hi", text="Hello", html="<p>Hello</p>")
    tenant.send("email", [{"email": "ada@example.com"}], template="t", category="news")
    tenant.settle()

    (mail,) = mail_server.messages
    page = lxml.html.fromstring(mail.html)
    assert (page.get("lang"), page.get("dir")) == ("en", "ltr")
    assert page.xpath("//img/@src") == [BRANDING["logo_url"]] and "solid #0a7d55" in mail.html
    assert "<p>Hello</p>" in mail.html and "R&amp;D &lt;Ltd&gt;" in mail.html
    (link,) = page.xpath("//a/@href")
    assert mail.text.strip() == (
        f"Hello\n\n-- \nR&D <Ltd>\nUnsubscribe or manage preferences: {link}"
    )


def test_a_change_of_branding_shows_at_once(tenant):
    tenant.template("t", html="<p>Hello</p>")
    assert "#0a7d55" not in shown(tenant)["html"]
    tenant.patch("", {"branding": BRANDING}).expect(200)
    assert "#0a7d55" in shown(tenant)["html"]


def test_a_required_message_has_no_unsubscribe_link(tenant):
    content = shown(tenant, {"text": "Code", "html": "<p>Code</p>"}, required=True)
    assert content["text"] == "Code" and "href" not in content["html"]


def test_a_text_template_stays_text_and_prints_the_link_once(tenant):
    assert shown(tenant, {"text": "Hi"})["text"].endswith(LINK)
    content = shown(tenant, {"text": "Stop: {{ unsubscribe_url }}"})
    assert "html" not in content and content["text"].count(LINK) == 1


@pytest.mark.parametrize(
    ("source", "layout"), [("<!DOCTYPE html><body>Hi</body>", None), ("<p>Hi</p>", "none")]
)
def test_a_whole_document_or_an_opt_out_is_left_as_it_is(tenant, source, layout):
    content = shown(tenant, {"html": source}, layout=layout)
    assert (content["html"], content["text"]) == (source, "Hi")


def test_inline_content_is_sent_as_it_is(tenant):
    tenant.config("email")
    content = {"subject": "Hi", "text": "Hi", "html": "<style>p{color:red}</style><p>Hi</p>"}
    tenant.send("email", [{"email": "ada@example.com"}], content=content)
    tenant.settle()
    assert content.items() <= tenant.delivery()["content"].items()


@pytest.mark.parametrize(
    ("reader", "lang", "direction", "words"),
    [("ar-SA", "ar", "rtl", "إلغاء الاشتراك"), ("he", "en", "ltr", "Unsubscribe")],
)
def test_direction_and_footer_follow_the_content(tenant, reader, lang, direction, words):
    both = {"en": {"html": "<p>Hi</p>"}, "ar": {"html": "<p>أهلا</p>"}}
    content = shown(tenant, content=both, locale=reader)
    assert f'<html lang="{lang}" dir="{direction}">' in content["html"]
    assert words in content["html"] and words in content["text"]


def test_a_tenant_s_layout_wraps_and_styles_the_content(tenant):
    tenant.template(
        "frame",
        html="<html><style>p{color:red}</style><body>{{ content }}{{ footer }}</body></html>",
        text="{{ tenant.slug }}: {{ content }}",
    )
    content = shown(tenant, {"html": "<p>{{ data.x }}</p>"}, layout="frame", data={"x": "<b>"})
    assert '<p style="color: red;">&lt;b&gt;</p>' in content["html"] and LINK in content["html"]
    assert content["text"] == "acme: <b>"
    arabic = shown(tenant, content={"ar": {"html": "أهلا"}}, layout="frame")
    assert '<div dir="rtl" lang="ar">أهلا</div>' in arabic["html"]


def test_a_layout_must_print_the_content(tenant):
    tenant.template("empty", html="<p>Nothing</p>")
    tenant.template("frame", html="{% if data.show %}{{ content }}{% endif %}")
    template = {"key": "t", "content": {"en": {"html": "<p>Hi</p>"}}}

    chosen = tenant.post("templates", template | {"layout": "empty"}).expect(400)
    tenant.post("templates", template | {"layout": "frame"}).expect(201)
    emptied = tenant.patch("templates/frame", {"content": {"en": {"html": "x"}}}).expect(400)

    for rejected in (chosen, emptied, shown(tenant, status=422)):
        assert "print {{ content }}" in rejected["detail"]


def test_text_is_made_from_html_with_its_links(tenant):
    source = '<style>p{color:red}</style><p>R&amp;D</p><a href="https://a.example/?a&amp;b">Go</a>'
    text = shown(tenant, {"html": source}, required=True)["text"]
    assert text.split() == ["R&D", "[Go](https://a.example/?a&b)"]


def test_the_inliner_fetches_no_url_and_reads_no_file(tenant, receiver, tmp_path):
    sheet = tmp_path / "private.css"
    sheet.write_text("p{color:teal}")
    places = (receiver.url, sheet, sheet.as_uri())
    source = "".join(
        f'<link rel="stylesheet" href="{place}"><style>@import "{place}";p{{top:0}}</style>'
        for place in places
    )
    for start in ("", "<html>"):
        inlined = shown(tenant, {"html": f"{start}{source}<p>Hi</p>"})["html"]
        assert '<p style="top: 0;">' in inlined and "teal" not in inlined
    assert receiver.requests == []


@pytest.mark.parametrize(
    "place",
    [
        '<p title="{{ data.x }}">{{ data.x }}</p>',
        "<style>p{font-family:{{ data.x }}}</style><p>Hi</p>",
        "<svg><style>@media {{ data.x }} {p{top:0}}</style></svg>",
        "<noscript>{{ data.x }}</noscript><textarea>{{ data.x }}</textarea>",
    ],
)
def test_data_stays_text_through_the_inliner(tenant, place):
    data = {"x": '"</style></textarea><img src=x onerror=y>" onclick="z'}
    source = f"<style>p{{color:red}}</style>{place}"
    page = lxml.html.fromstring(shown(tenant, {"html": source}, data=data)["html"])
    assert page.xpath("//img | //*[@onclick]") == []


@pytest.mark.parametrize(
    ("job", "source"),
    [
        (html.inline_css, "<style>p{top:0}</style>" + "<div>" * 150_000),
        (html.inline_css, f"<style>p{{top:{'0' * 50_000}}}</style>" + "<p>" * 100),
        (html.inline_css, f"<style>p{{top:{'0' * 200_000}}}</style>" + "<p>" * 100_000),
        (html.to_text, "<p " + " ".join(f"a{n}" for n in range(100_000)) + ">"),
    ],
    ids=["deep", "swollen", "vast", "attributes"],
)
def test_hostile_html_ends_at_a_limit_and_harms_no_later_message(job, source, settings):
    settings.TIDINGS_MAX_RENDER_SECONDS = 0.2
    began = time.monotonic()
    with pytest.raises(LiquidError) as rejected:
        job(source)
    assert rejected.value.code == "template_limit" and time.monotonic() - began < 10
    assert html.to_text("<p>Hi</p>") == "Hi"
