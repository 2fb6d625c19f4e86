"""The default message, and the translations of Tidings' built-in text."""

import pytest
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po

from notifications.content.language import PO_FILES
from tests.harness.environment import ROOT


def test_every_catalogue_translates_exactly_the_strings_in_the_code():
    source_strings = {found[2] for found in extract_from_dir(ROOT / "notifications")}
    source_strings = {
        tuple(filter(None, text)) if isinstance(text, tuple) else text for text in source_strings
    }
    assert "ar" in PO_FILES and "Unsubscribe" in source_strings
    for path in PO_FILES.values():
        with path.open("rb") as source:
            messages = [message for message in read_po(source) if message.id]
        assert {message.id for message in messages} == source_strings
        assert all(all(m.string) if m.pluralizable else m.string for m in messages)


@pytest.mark.parametrize(
    ("locale", "start"), [("ar-EG", '"ar" dir="rtl"'), ("fa", '"en" dir="ltr"')]
)
def test_the_default_email_is_html_in_which_data_is_text(tenant, locale, start):
    tenant.config("email")
    tenant.rule("email")
    tenant.event(data={"<i>": "<b>R&D"}, to=[{"email": "ada@example.com", "locale": locale}])
    tenant.settle()

    html = tenant.delivery()["content"]["html"]
    assert f"<html lang={start}>" in html and "&lt;i&gt;" in html and "&lt;b&gt;R&amp;D" in html


@pytest.mark.parametrize(
    ("locale", "subject", "more"),
    [("en", "5 new notifications", "and 3 more"), ("ar", "5 إشعارات جديدة", "و3 إشعارات أخرى")],
)
def test_the_default_digest_counts_lists_and_says_what_is_left(tenant, locale, subject, more):
    tenant.config("email")
    tenant.rule({"channel": "email", "digest": {"window": 1, "max_events": 2}})
    tenant.events(5, "order.paid", to=[{"id": "ada", "email": "ada@example.com", "locale": locale}])
    tenant.settle()

    content = tenant.delivery(status="sent")["content"]
    assert content["subject"] == subject and more in content["html"]
    assert content["text"].startswith(f"- Order paid: N: 0\n- Order paid: N: 1\n{more}\n")
