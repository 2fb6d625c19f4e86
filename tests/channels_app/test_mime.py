import email
import email.policy

import pytest
from hypothesis import example, given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from channels_app.email import mime
from channels_app.email.mailboxes import parse_mailbox
from channels_app.errors import BadContent
from channels_app.messages import Attachment
from tests.fakes.messages import message

SENDER = parse_mailbox('"Café, Inc." <hello@bücher.example>')


def read(**fields):
    raw = mime.build(message(**fields), SENDER).content
    assert raw.isascii()
    for line in raw.split(b"\r\n"):
        assert len(line) <= 998
        assert not set(line) & set(b"\r\n\0")
    parsed = email.message_from_bytes(raw, policy=email.policy.default)
    assert not any(part.defects for part in parsed.walk())
    return parsed


def test_the_headers_name_everyone_but_bcc():
    parsed = read(
        id="d1",
        address="Zoë <zoe@例え.jp>",
        cc=("Doe, Jo <jo@example.com>",),
        bcc=("hidden@example.com",),
        reply_to="help@example.com",
    )

    assert parsed["From"] == '"Café, Inc." <hello@xn--bcher-kva.example>'
    assert parsed["To"] == "Zoë <zoe@xn--r8jz45g.jp>"
    assert parsed["Cc"] == '"Doe, Jo" <jo@example.com>'
    assert parsed["Reply-To"] == "help@example.com"
    assert parsed["Message-ID"] == "<d1@xn--bcher-kva.example>"
    assert parsed["Date"].datetime.tzinfo
    assert "hidden" not in parsed.as_string()


@pytest.mark.parametrize(
    "subject", ["R&D <Q3> isn't late", "مرحبا 👋 " * 30 + "!", "x" * 3000, "=?utf-8?q?hi?="]
)
def test_a_subject_reads_as_it_was_written(subject):
    assert read(subject=subject)["Subject"] == subject


def test_an_unsubscribe_link_with_accents_stays_a_url():
    parsed = read(headers={"List-Unsubscribe": "<https://example.com/é?a=%20>, <mailto:a@b.c>"})

    assert parsed["List-Unsubscribe"] == "<https://example.com/%C3%A9?a=%20>, <mailto:a@b.c>"


def test_data_never_makes_a_header():
    parsed = read(subject="Hi\r\nBcc: x@example.com\u2028!", headers={"X-Tag": "a\nBcc: y"})

    assert parsed["Subject"] == "Hi Bcc: x@example.com !"
    assert parsed["Bcc"] is None


@hypothesis_settings(deadline=None, database=None)
@given(st.text(min_size=1))
@example("--=_tidings_alternative--\n" + "é" * 2000 + " \n.\rend ")
def test_any_text_survives_as_both_bodies(text):
    parts = read(text=text, html=text).iter_parts()

    expected = text.replace("\r\n", "\n").replace("\r", "\n")
    assert [(p.get_content_type(), p.get_content().replace("\r\n", "\n")) for p in parts] == [
        ("text/plain", expected),
        ("text/html", expected),
    ]


@pytest.mark.parametrize("name", ["report.pdf", 'a "b"; c.pdf', "فاتورة" * 40 + ".pdf"])
def test_attachments_keep_their_names_and_bytes(name):
    content = bytes(range(256)) * 20
    files = (Attachment(name, "application/pdf", content), Attachment("x", "a/b\r\nX: y", b""))

    first, second = read(html="<p>Hi</p>", attachments=files).iter_attachments()

    assert (first.get_filename(), first.get_content()) == (name, content)
    assert first.get_content_type() == "application/pdf"
    assert second.get_content_type() == "application/octet-stream"


@pytest.mark.parametrize(
    "fields",
    [
        {"address": "a@example.com>\r\nRCPT TO:<b@example.com"},
        {"address": "a@example.com, b@example.com"},
        {"address": "zoë@example.com"},
        {"bcc": ("nobody",)},
        {"headers": {"Bcc": "x@example.com"}},
        {"headers": {"X-A: b\r\nX-C": "d"}},
        {"headers": {"X-Long": "x" * 1000}},
    ],
)
def test_an_email_that_cannot_be_encoded_is_bad_content(fields):
    with pytest.raises(BadContent):
        read(**fields)
