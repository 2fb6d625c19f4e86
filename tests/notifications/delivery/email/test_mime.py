"""A send that gives the whole email, as the SMTP entrance and the Django backend do."""

from base64 import b64decode, b64encode

import pytest

from channels_app.providers.email import READDRESSED_NOTE
from tests.emails import check_whole_email, whole_email
from tests.fakes.vendors.delivered import EMAIL_VENDORS, delivered_by
from tests.fakes.vendors.postmark import Postmark

EVERYONE = ["cc@example.com", "hidden@example.com", "zoe@example.com"]
HEAD = b"From: a@acme.example\r\nTo: ada@example.com\r\n"
SIGNED = (
    b"Date: Tue, 5 Jan 2027 10:00:00 +0100\r\nMessage-Id:\r\n <7@shop.example>\r\n"
    + HEAD
    + b"subject:   Odd   spacing\r\n\tfolded\r\n"
    b'Content-Type: multipart/signed; boundary=b; protocol="application/pgp-signature"\r\n\r\n'
    b"Preamble\r\n--b\r\nContent-Type:text/plain\r\n\r\nSigned \r\n.\r\n"
    b"--b\r\nContent-Type: application/pgp-signature\r\n\r\nSIGNATURE\r\n--b--\r\n"
)


def post(tenant, content, to=("ada@example.com",), **fields):
    body = {"channel": "email", "to": [{"email": each} for each in to], **fields}
    return tenant.post("send", body | {"mime": b64encode(content).decode()})


def mixed(*parts):
    head = HEAD + b"Content-Type: multipart/mixed; boundary=m\r\n"
    return b"\r\n--m\r\n".join([head, *parts]) + b"\r\n--m--\r\n"


@pytest.fixture
def rebuild(tenant):
    """Sends the bytes through a provider whose API has only fields, and returns those."""
    with Postmark() as postmark:
        tenant.config("email", "postmark", postmark.settings() | {"from_domains": ["acme.example"]})

        def send(content):
            post(tenant, content).expect(202)
            assert {row["status"] for row in tenant.settle()} == {"sent"}
            return postmark.server.requests[-1].json()

        yield send


@pytest.fixture
def relay(tenant, mail_server):
    """Sends the bytes, and returns the mail that arrives."""
    tenant.smtp(mail_server)

    def send(content):
        post(tenant, content).expect(202)
        tenant.settle()
        return mail_server.messages[-1]

    return send


@pytest.mark.parametrize("kind", EMAIL_VENDORS)
def test_each_recipient_gets_one_copy_through_every_provider(tenant, kind):
    written = whole_email("desk@shop.example")
    with kind() as vendor:
        settings = vendor.settings() | {"from_domains": ["shop.example"]}
        tenant.config("email", vendor.provider, settings)
        post(tenant, written.as_bytes(), [*EVERYONE, "ZOE@example.com"]).expect(202)
        deliveries = tenant.settle()
        copies = sorted(delivered_by(vendor), key=lambda copy: copy.recipients)

    assert [copy.recipients for copy in copies] == [[address] for address in EVERYONE]
    has_envelope = vendor.provider in ("smtp", "ses", "mailgun")
    for copy in copies:
        check_whole_email(copy, "desk@shop.example")
        assert copy.parsed["Message-ID"] == written["Message-ID"]
        shown = [address for name in ("To", "Cc") for _, address in copy.mailboxes(name)]
        assert shown == (["zoe@example.com", "cc@example.com"] if has_envelope else copy.recipients)
    assert copies[-1].mailboxes("To") == [("Zoë Doe", "zoe@example.com")]
    note = "" if has_envelope else READDRESSED_NOTE
    assert [(row["status"], row["detail"]) for row in deliveries] == [("sent", note)] * 3


def test_the_bytes_arrive_unchanged_but_for_the_hidden_headers(relay):
    hidden = b"BCC: a@example.com,\r\n b@example.com\r\nX-Tidings-Sensitive: no\r\n"

    assert relay(hidden + SIGNED).raw == SIGNED


def test_what_a_provider_cannot_carry_fails_or_moves_on(tenant, mail_server):
    with Postmark() as postmark:
        settings = postmark.settings() | {"from_domains": ["acme.example"]}
        tenant.config("email", "postmark", settings, key="api", rank=1)
        post(tenant, SIGNED).expect(202)
        tenant.settle()
        tenant.smtp(mail_server, rank=2)
        post(tenant, SIGNED).expect(202)
        failed, sent = tenant.settle()

    assert failed["detail"] == "The config api cannot carry a part of type multipart/signed."
    assert (sent["status"], postmark.sends, mail_server.messages[0].raw) == ("sent", 0, SIGNED)


def test_the_missing_headers_are_added(tenant, relay):
    mail = relay(b"Subject: Backup done\n\nAll is well.")

    assert (mail.parsed["From"], mail.parsed["To"]) == (
        "Acme <hello@acme.example>",
        "ada@example.com",
    )
    assert mail.parsed["Date"] and mail.parsed["Message-ID"] == tenant.delivery()["provider_id"]
    assert tenant.delivery()["content"] == {"subject": "Backup done", "text": "All is well.\n"}


@pytest.mark.parametrize(
    ("headers", "body", "text"),
    [
        (b"", "Grüße\nFrom us\n".encode(), "Grüße\nFrom us\n"),
        (b"Content-Type: text/plain; charset=latin1\r\n", "Grüße\r\n".encode("latin1"), "Grüße\n"),
        (b"Content-Transfer-Encoding: 8bit\r\n", b"x" * 5000 + b"\r\n", "x" * 5000 + "\n"),
        (b"Content-Transfer-Encoding: quoted-printable\r\n", b"=41" * 400, "A" * 400 + "\n"),
        (
            b"",
            b"a\r.\r\nb\n.\nMAIL FROM:<e@example.com>",
            "a\n.\nb\n.\nMAIL FROM:<e@example.com>\n",
        ),
    ],
)
def test_what_scripts_write_arrives_as_7_bit_with_the_same_meaning(relay, headers, body, text):
    references = " ".join(f"<{number}@example.com>" for number in range(100))
    head = f"From: Zoë <z@acme.example>\r\nSubject: Grüße\r\nReferences: {references}\r\n"

    mail = relay(head.encode() + headers + b"\r\n" + body)

    assert mail.raw.isascii() and max(map(len, mail.raw.split(b"\r\n"))) <= 998
    assert (mail.subject, mail.parsed["From"], mail.text) == ("Grüße", "Zoë <z@acme.example>", text)
    assert mail.parsed["References"].split() == references.split()


def test_a_control_character_in_a_header_never_starts_another_header(relay):
    mail = relay(HEAD + b"X-A: 1\x0bFrom : b@evil.example\r\n\r\n" + "Grüße".encode())

    assert b"\nFrom :" not in mail.raw and mail.text == "Grüße\n"


def test_a_shared_config_finds_a_vendors_header_however_far_down(tenant, operator, mail_server):
    settings = mail_server.settings(from_domains=["acme.example"])
    shared = {"key": "all", "channel": "email", "provider": "smtp", "granted_to": ["acme"]}
    operator.post("shared/channel-configs", shared | {"settings": settings}).expect(201)
    # These pass 64 KB only once they are encoded.
    padding = "X-A: é\r\n".encode() * 3200
    post(tenant, HEAD + padding + b"X-SMTPAPI: {}\r\n\r\nHi").expect(202)

    assert [row["reason"] for row in tenant.settle()] == ["unsupported"]


def test_a_rebuilt_email_has_the_text_that_a_mail_program_would_show(rebuild):
    for charset, codec, text in [
        ("ANSI_X3.4-1968", "utf-8", "Grüße"),
        ("", "windows-1252", "Grüße €"),
        ("iso-8859-1", "windows-1252", "Grüße €"),
        ("latin-1", "latin-1", "Grüße"),
        ("Shift_JIS", "cp932", "日本語①"),
        ("cp932", "cp932", "日本語"),
        ("ISO-2022-JP", "iso-2022-jp", "日本語"),
        ("ISO-2022-KR", "iso-2022-kr", "한국"),
        ("utf-7", "utf-7", "Grüße"),
    ]:
        subject = f"=?{charset or codec}?b?{b64encode(text.encode(codec)).decode()}?="
        head = f"Subject: {subject}\r\nContent-Type: text/plain; charset={charset}\r\n\r\n"
        sent = rebuild(HEAD + head.encode() + text.encode(codec))
        assert (sent["Subject"], sent["TextBody"]) == (text, f"{text}\n")


def test_a_rebuilt_email_keeps_what_scripts_write_loosely(rebuild):
    sent = rebuild(
        b'From: "=?utf-8?B?Wm/Dqw==?=" <a@acme.example>\r\nReply-To: Doe, Jo <jo@example.com>\r\n'
        b"Content-Type: text/html charset=utf-8\r\nContent-Transfer-Encoding: base64 \r\n"
        b"\r\nPHA+SGk="
    )
    cron = rebuild(b"From: root@acme.example (Cron Daemon)\nTo: root\n\nDone")

    assert (sent["From"], sent["ReplyTo"]) == ("Zoë <a@acme.example>", "Jo <jo@example.com>")
    assert (sent["HtmlBody"], cron["From"]) == ("<p>Hi", "Cron Daemon <root@acme.example>")


def test_a_rebuilt_email_keeps_its_files_names_and_bytes(rebuild):
    forwarded, sheet = b"Subject: Inner\r\n\r\nHello\r\n", b"\xfe\xff\0a"
    in_base64 = b"\r\nContent-Transfer-Encoding: base64\r\n\r\n"
    sent = rebuild(
        mixed(
            b"Content-Type: text/html\r\n\r\n<p>Hi",
            b"\r\nA list's footer",
            b"Content-Type: message/rfc822\r\n\r\n" + forwarded,
            b"Content-Type: message/rfc822; name=b.eml" + in_base64 + b64encode(forwarded),
            b"Content-Type: text/csv; charset=utf-16; name=c.csv" + in_base64 + b64encode(sheet),
            "Content-Type: text/plain; name=Reçu 4.txt\r\n\r\né".encode(),
        )
    )

    assert [(file["Name"], b64decode(file["Content"])) for file in sent["Attachments"]] == [
        ("attachment.txt", b"A list's footer"),
        ("attachment.eml", forwarded),
        ("b.eml", forwarded),
        ("c.csv", sheet),
        ("Reçu 4.txt", "é".encode()),
    ]


def test_a_category_adds_an_unsubscribe_header_unless_there_is_one(tenant, relay):
    own = b"List-Unsubscribe: <https://shop.example/u>\r\n"
    plain, news, listed = (
        relay(HEAD + headers + b"\r\nHello")
        for headers in (b"", b"X-Tidings-Category: news\r\n", b"x-tidings-category: news\r\n" + own)
    )

    assert "List-Unsubscribe" not in plain.parsed and b"Tidings-" not in news.raw
    assert "/preferences/" in news.parsed["List-Unsubscribe"]
    assert listed.parsed.get_all("List-Unsubscribe") == ["<https://shop.example/u>"]
    assert "List-Unsubscribe-Post" not in listed.parsed
    assert [row["category"] for row in tenant.list("notifications")] == ["news", "news", ""]


def test_a_sensitive_email_is_not_shown(tenant, relay):
    mail = relay(HEAD + b"X-Tidings-Sensitive: true\r\nSubject: Code 918273\r\n\r\nCode 918273")

    assert mail.subject == "Code 918273"
    assert "918273" not in str(tenant.delivery()) and tenant.delivery()["priority"] == "urgent"


NESTED = b"".join(
    b"Content-Type: multipart/mixed; boundary=%d\n\n--%d\n" % (n, n) for n in range(99)
)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "headers"),
        (b"Just a line of text", "headers"),
        (HEAD + b"No empty line before this", "empty line"),
        (HEAD + b"From: b@acme.example\r\n\r\nHi", "one address"),
        (b"From: a@acme.example, b@evil.example\r\n\r\nHi", "one address"),
        (b"From: b@evil.example <a@acme.example>\r\n\r\nHi", "one address"),
        (b"From: a@evil.example\r\n\r\nHi", "from_domains"),
        (b"Subject: Hi\r\nFrom : a@evil.example\r\n\r\nHi", "from_domains"),
        (HEAD + b"X-A : 1\r\nFrom: b@evil.example\r\n\r\nHi", "one address"),
        ("X-A: é x =?utf-8?q?a=0AFrom_:_b@evil.example?=\r\n\r\nHi".encode(), "line break"),
        (b"From: a@=?utf-8?q?acme.example?=\r\n\r\nHi", "one address"),
        (b"From: =?utf-8?q?<b@evil.example>?= <a@acme.example>\r\n\r\nHi", "one address"),
        (HEAD + b"Content-Type: text/plain; name*=a; name*0=b\r\n\r\nHi", "cannot be read"),
        (HEAD + b"Content-Type: image/png; name*=idna''%ff\r\n\r\nHi", "cannot be read"),
        (HEAD + b"Subject: =?utf-7?q?+2AA-?=\r\n\r\nHi", "cannot be read"),
        (HEAD + b'Content-Type: text/plain; a="' + b";" * 900 + b"\r\n\r\nHi", "parameters"),
        (HEAD + b"Content-Type: multipart/mixed; boundary=a\n\n--b\n\nHi\n--b--", "boundary"),
        (HEAD + b"X-A: 1\r\n" * 9000 + b"\r\nHi", "bytes of headers"),
        (mixed(*[b"X-A: " + b"a" * 60_000 + b"\r\n\r\nHi"] * 5), "too long"),
        (HEAD + b"Subject: \xff\r\n\r\nHi", "UTF-8"),
        (HEAD + b"X-Tidings-Categry: news\r\n\r\nHi", "X-Tidings-Categry: Unknown header"),
        (HEAD + b"X-Tidings-Sensitive: maybe\r\n\r\nHi", "X-Tidings-Sensitive"),
        (HEAD + NESTED, "nested"),
        (
            HEAD + b"Content-Type: multipart/mixed; boundary=b\n\n" + b"--b\n\na\n" * 600,
            "500 parts",
        ),
        (HEAD + b"\n" * 1_000_001, "lines"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_email_is_refused_with_the_cause(tenant, mail_server, content, words):
    tenant.smtp(mail_server)

    assert words in post(tenant, content).expect(400)["detail"]
    assert not tenant.list("events")


def test_a_sender_may_repeat_its_address_as_its_name(relay):
    assert relay(b"From: a@acme.example <a@acme.example>\r\n\r\nHi").sender == "a@acme.example"


def test_a_shared_config_carries_no_second_sender(tenant, operator, mail_server):
    settings = mail_server.settings(from_domains=["acme.example"])
    shared = {"key": "all", "channel": "email", "provider": "smtp", "granted_to": ["acme"]}
    operator.post("shared/channel-configs", shared | {"settings": settings}).expect(201)

    post(tenant, HEAD + b"Sender: ceo@bank.example\r\n\r\nHi").expect(202)

    assert "the header sender" in tenant.settle()[0]["detail"] and not mail_server.messages


def test_mime_takes_no_other_content(tenant):
    assert post(tenant, SIGNED, cc=["a@example.com"]).expect(400)["errors"][0]["field"] == "cc"
