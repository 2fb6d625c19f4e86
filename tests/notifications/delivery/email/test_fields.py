"""An email's sender, names, headers and files, on a send and on a rule's step."""

from base64 import b64encode

import pytest

from tests.emails import HTML, IMAGE, INVITATION, PDF, TEXT, check_whole_email
from tests.fakes.smtp import MailServer
from tests.fakes.vendors.delivered import EMAIL_VENDORS, delivered_by

ADA = [{"email": "ada@example.com"}]
HELLO = {"channel": "email", "to": ADA, "content": {"subject": "Hi", "text": "Hello"}}


def file(name, content_type, content, **more):
    encoded = b64encode(content).decode()
    return {"filename": name, "content_type": content_type, "content": encoded, **more}


def refusal(reply):
    (error,) = reply.expect(400)["errors"]
    return error["field"], error["message"]


@pytest.mark.parametrize("kind", EMAIL_VENDORS)
def test_every_provider_carries_the_whole_email(tenant, kind):
    with kind() as vendor:
        settings = vendor.settings() | {"from_domains": ["@Café.example"]}
        tenant.config("email", vendor.provider, settings)
        tenant.send(
            "email",
            [{"email": "zoe@example.com", "name": 'Zoë "Z" Doe, <PhD>'}],
            content={"subject": "Your visit — 10:00", "text": TEXT, "html": HTML},
            reply_to="Help <help@example.org>",
            cc=['"Doe, Jo" <jo@example.com>'],
            bcc=["hidden@example.com"],
            headers={"In-Reply-To": "<booking-7@shop.example>"},
            attachments=[
                file("logo.png", "image/png", IMAGE, content_id="<logo@shop>"),
                file("Reçu 7.pdf", "application/pdf", PDF),
                file("invite.ics", "text/calendar", INVITATION.encode()),
            ],
            **{"from": '"Café, Inc." <desk@café.example>'},
        )
        assert [row["status"] for row in tenant.settle()] == ["sent"]
        (mail,) = delivered_by(vendor)

    check_whole_email(mail, "desk@xn--caf-dma.example")
    assert mail.mailboxes("To") == [('Zoë "Z" Doe, <PhD>', "zoe@example.com")]
    assert mail.mailboxes("Cc") == [("Doe, Jo", "jo@example.com")]
    assert mail.recipients == ["zoe@example.com", "jo@example.com", "hidden@example.com"]


@pytest.mark.parametrize("name", ["=?utf-8?q?Boss?=", "😀" * 200, "A\r\nBcc: eve@example.com"])
def test_a_recipients_name_stays_a_name(tenant, mail_server, name):
    tenant.smtp(mail_server)
    tenant.send("email", [{"email": "ada@example.com", "name": name}])
    tenant.settle()

    (mail,) = mail_server.messages
    (to,) = mail.parsed["To"].addresses
    assert "".join(to.display_name.split()) == "".join(name.split())
    assert mail.recipients == [to.addr_spec] == ["ada@example.com"]


def test_a_files_malformed_parameters_are_left_out(tenant, mail_server):
    tenant.smtp(mail_server)
    content_type = 'text/csv; a*=1; a*0=2; Charset="latin1"; Name=b'
    tenant.send("email", ADA, attachments=[file("a.csv", content_type, b"1")])
    tenant.settle()

    assert b"Content-Type: text/csv; charset=latin1\r\n" in mail_server.messages[0].raw


def test_the_sender_chooses_among_configs_and_never_a_capture(tenant, mail_server):
    with MailServer() as second:
        tenant.config("email")
        tenant.smtp(mail_server)
        settings = second.settings(from_domains=["news.example"])
        tenant.config("email", "smtp", settings, key="news", rank=9)
        for sender in ("a@ACME.example", "b@news.example"):
            tenant.send("email", ADA, **{"from": sender})
        tenant.settle()

        assert [mail.sender for mail in mail_server.messages] == ["a@acme.example"]
        assert [mail.sender for mail in second.messages] == ["b@news.example"]
    for more in ({"from": "a@sub.acme.example"}, {"from": "a@acme.example", "config": "news"}):
        field, message = refusal(tenant.post("send", HELLO | more))
        assert field == "from" and "from_domains" in message


def test_a_held_config_fails_over_only_to_one_that_may_send_from_the_domain(tenant, mail_server):
    with MailServer() as other, MailServer() as spare:
        tenant.smtp(mail_server, key="first", rank=1)
        tenant.config("email", "smtp", other.settings(from_email="a@other.example"), rank=2)
        tenant.smtp(spare, rank=3)
        mail_server.script("MAIL", *["530 5.7.0 Log in"] * 10)
        for _ in range(2):
            tenant.send("email", ADA, **{"from": "a@acme.example"})
            tenant.settle()

        assert (len(other.messages), len(spare.messages)) == (0, 2)


def test_a_shared_config_allows_only_the_domains_that_are_listed(tenant, operator, mail_server):
    shared = {"key": "all", "channel": "email", "provider": "smtp", "granted_to": ["acme"]}
    operator.post("shared/channel-configs", shared | {"settings": mail_server.settings()})
    assert refusal(tenant.post("send", HELLO | {"from": "hello@acme.example"}))[0] == "from"

    change = {"settings": {"from_domains": ["shop.example"]}}
    operator.patch("shared/channel-configs/all", change).expect(200)
    tenant.send("email", ADA, **{"from": "a@shop.example"})
    tenant.send("email", ADA, headers={"X-SMTPAPI": '{"to": ["eve@example.com"]}'})

    sent, failed = tenant.settle()
    assert (sent["status"], failed["reason"]) == ("sent", "unsupported")
    assert "X-SMTPAPI" in failed["detail"] and len(mail_server.messages) == 1


def test_a_domain_that_is_removed_fails_its_waiting_mail_with_the_reason(tenant, mail_server):
    tenant.smtp(mail_server, key="mail")
    tenant.send("email", ADA, **{"from": "a@acme.example"})
    tenant.patch("channel-configs/mail", {"settings": {"from_domains": ["b.example"]}}).expect(200)

    (delivery,) = tenant.settle()

    assert delivery["reason"] == "from_not_allowed" and "acme.example" in delivery["detail"]


def test_a_refusal_of_one_messages_sender_does_not_hold_the_config(tenant, mail_server):
    tenant.smtp(mail_server, key="mail", retry={"max_attempts": 1})
    refused = "550 5.7.60 Client does not have permissions to send as this sender"
    mail_server.screen = lambda content: refused if b"ceo@" in content else None
    tenant.send("email", ADA, **{"from": "ceo@acme.example"})
    (failed,) = tenant.settle()
    assert not tenant.get("channel-configs/mail").expect(200)["problem"]

    tenant.send("email", ADA)

    assert [row["status"] for row in tenant.settle()] == ["failed", "sent"]
    assert "5.7.60" in failed["detail"]


@pytest.mark.parametrize(
    ("fields", "field", "words"),
    [
        ({"headers": {"bcc": "eve@example.com"}}, "headers", "cannot be set"),
        ({"headers": {"Message-ID": "<a@b>"}}, "headers", "cannot be set"),
        ({"headers": {"List-Unsubscribe": "<https://a.example>"}}, "headers", "set by Tidings"),
        ({"headers": {"X-A": "1\r\nBcc: eve@example.com"}}, "headers", "one line"),
        ({"headers": {"X A": "1"}}, "headers", "cannot be set"),
        ({"headers": {"X-A": "1", "x-a": "2"}}, "headers", "case"),
        ({"headers": {"X-A": "a" * 1000}}, "headers", "does not fit"),
        ({"from": "a@acme.example, B <b@acme.example>"}, "from", "one address"),
        ({"from": "Acme"}, "from", "valid email"),
        ({"reply_to": "a@example.com, b@example.com"}, "reply_to", "valid email"),
        ({"attachments": [file("a", "image/png", b"", content_id="a")] * 2}, "attachments", "same"),
        (
            {"attachments": [file("a", "image/png", b"", content_id="a>\r\nX: b")]},
            "attachments[0].content_id",
            "cid:",
        ),
        ({"channel": "sms", "from": "a@acme.example"}, "from", "Only an email"),
    ],
)
def test_a_bad_field_is_refused_with_the_cause(tenant, fields, field, words):
    found, message = refusal(tenant.post("send", HELLO | fields))

    assert found == field and words in message


def test_a_step_renders_its_fields_and_carries_the_files_if_it_asks(tenant, mail_server):
    tenant.smtp(mail_server)
    tenant.template("note", subject="Note", html='<img src="cid:logo">')
    step = {
        "channel": "email",
        "template": "note",
        "from": "{{ data.author }} via Acme <comments@acme.example>",
        "reply_to": "{{ data.reply }}",
        "headers": {"References": "<issue-{{ data.issue }}@acme.example>", "X-Empty": "{{ '' }}"},
        "attachments": True,
    }
    assert tenant.rule(step, "email")["steps"][0] == step
    data = {"author": 'Eve <eve@evil.example>,\n"', "reply": "", "issue": 7}
    tenant.event(
        to=ADA, data=data, attachments=[file("l.png", "image/png", IMAGE, content_id="logo")]
    )
    first, _ = tenant.settle()

    own, plain = sorted(mail_server.messages, key=lambda mail: mail.sender)
    (sender,) = own.parsed["From"].addresses
    assert sender.display_name == 'Eve <eve@evil.example>, " via Acme'
    assert own.sender == sender.addr_spec == "comments@acme.example"
    assert own.parsed["References"] == "<issue-7@acme.example>"
    assert not {"Reply-To", "X-Empty"} & set(own.parsed)
    assert "List-Unsubscribe" in own.parsed and 'src="cid:logo"' in own.html
    html, image = own.parsed.get_body(["related"]).iter_parts()
    assert (html.get_content_type(), image.get_content()) == ("text/html", IMAGE)
    assert b"image/png" not in plain.raw
    shown = tenant.get(f"deliveries/{first['id']}").expect(200)["content"]
    assert shown["headers"] == {"References": "<issue-7@acme.example>"}


@pytest.mark.parametrize(
    ("step", "field"),
    [
        ({"from": "{{ data.from }}"}, "from"),
        ({"from": "A <{{ data.user }}@acme.example>"}, "from"),
        ({"from": "a@elsewhere.example"}, "from"),
        ({"reply_to": "{{ data.a"}, "reply_to"),
        ({"headers": {"X-A": "{% if %}"}}, "headers"),
        ({"attachments": True, "digest": {"window": 60}}, "attachments"),
        ({"channel": "sms", "attachments": True}, "attachments"),
    ],
)
def test_a_bad_step_is_refused(tenant, mail_server, step, field):
    tenant.smtp(mail_server)

    reply = tenant.post("rules", {"key": "r", "steps": [{"channel": "email"} | step]})

    assert refusal(reply)[0] == f"steps[0].{field}"
