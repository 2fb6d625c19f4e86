"""Escaping leaves spaces alone, so data in an unquoted attribute could add other attributes."""

import pytest


def post_html(tenant, html):
    return tenant.post("templates", {"key": "a", "content": {"en": {"html": html}}})


@pytest.mark.parametrize(
    "html",
    [
        "<a href={{ data.url }}>Open</a>",
        "<a title='a > b' href = https://example.com/?a=1&id={{ data.id | append: \"x\" }}>",
        "<a {% if data.n > 1 %}href={% echo data.url %}{% endif %}>Open</a>",
    ],
)
def test_printing_into_an_unquoted_attribute_is_refused(tenant, html):
    (error,) = post_html(tenant, html).expect(400)["errors"]

    assert error["field"] == "content.en.html" and 'href="{{' in error["message"]


@pytest.mark.parametrize(
    "html",
    [
        '<a href="/?id={{ data.id | default: "0" }}" title=\'n={{ data.n }}\' rel=me>Open</a>',
        "<p width=100>{{ data.a }} n={{ data.n }}</p> 1 < 2, x={{ data.x }}",
        "{% raw %}<a href={{ url }}>{% endraw %}",
    ],
)
def test_quoted_attributes_and_text_are_accepted(tenant, html):
    post_html(tenant, html).expect(201)
