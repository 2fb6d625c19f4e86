"""What reaches each email vendor, read back from its own request format."""

import email
import email.policy
from base64 import b64decode
from email.utils import getaddresses
from types import SimpleNamespace

import pytest

from channels_app import errors
from channels_app.messages import Attachment
from tests.fakes.http import Answer, Receiver
from tests.fakes.vendors import vendors
from tests.fakes.vendors.mailgun import fields_and_files

UNSUBSCRIBE = f"<https://tidings.example.com/unsubscribe/{'aB3_' * 60}>"


def addresses(*texts):
    return [address for _, address in getaddresses([text for text in texts if text])]


def read_mime(raw):
    mail = email.message_from_bytes(raw, policy=email.policy.default)
    return SimpleNamespace(
        people=[addresses(mail[name]) for name in ("To", "Cc", "Bcc", "Reply-To")],
        subject=mail["Subject"],
        bodies=[mail.get_body([kind]).get_content() for kind in ("plain", "html")],
        # Undecoded, as a mailbox provider reads it.
        unsubscribe=dict(mail.raw_items())["List-Unsubscribe"],
        files={f.get_filename(): f.get_payload(decode=True) for f in mail.iter_attachments()},
    )


def read_graph(request):
    return read_mime(b64decode(request.body))


def read_ses(request):
    body = request.json()
    seen = read_mime(b64decode(body["Content"]["Raw"]["Data"]))
    to, cc, bcc = [body["Destination"][f"{name}Addresses"] for name in ("To", "Cc", "Bcc")]
    assert seen.people[:3] == [to, cc, []]
    seen.people[2] = bcc
    return seen


def read_mailgun(request):
    fields, files = fields_and_files(request)
    return SimpleNamespace(
        people=[addresses(*fields.getlist(name)) for name in ("to", "cc", "bcc", "h:Reply-To")],
        subject=fields["subject"],
        bodies=[fields["text"], fields["html"]],
        unsubscribe=fields["h:List-Unsubscribe"],
        files={file.name: file.read() for file in files.getlist("attachment")},
    )


def read_postmark(request):
    body = request.json()
    return SimpleNamespace(
        people=[addresses(body[name]) for name in ("To", "Cc", "Bcc", "ReplyTo")],
        subject=body["Subject"],
        bodies=[body["TextBody"], body["HtmlBody"]],
        unsubscribe={h["Name"]: h["Value"] for h in body["Headers"]}["List-Unsubscribe"],
        files={file["Name"]: b64decode(file["Content"]) for file in body["Attachments"]},
    )


def read_sendgrid(request):
    body = request.json()
    boxes = [body["personalizations"][0][name] for name in ("to", "cc", "bcc")]
    return SimpleNamespace(
        people=[[box["email"] for box in field] for field in (*boxes, body["reply_to_list"])],
        subject=body["subject"],
        bodies=[part["value"] for part in body["content"]],
        unsubscribe=body["headers"]["List-Unsubscribe"],
        files={file["filename"]: b64decode(file["content"]) for file in body["attachments"]},
    )


READERS = {
    "graph": read_graph,
    "ses": read_ses,
    "mailgun": read_mailgun,
    "postmark": read_postmark,
    "sendgrid": read_sendgrid,
}
every_vendor = pytest.mark.parametrize("vendor", READERS, indirect=True)


@pytest.fixture
def vendor(request, sender):
    with vendors()["email", request.param]() as fake:
        yield fake
    assert not fake.problems


@every_vendor
def test_every_part_of_an_email_arrives_intact(sender, vendor):
    files = [
        Attachment("فاتورة.pdf", "application/pdf", bytes(range(256))),
        Attachment("latin.csv", "text/csv; charset=latin-1", "café\r\n".encode("latin-1")),
        Attachment("notes.txt", "text/plain", "naïve\r\n".encode()),
        Attachment("odd", "not a type", b"\x00\x01"),
    ]
    message = vendor.message(
        subject="طلبك\r\nBcc: eve@example.com",
        text="Grüße",
        html="<p>Grüße</p>",
        cc=('"Hopper, Gräce" <grace@example.com>',),
        bcc=("audit@bücher.example",),
        reply_to="Help <help@example.com>",
        headers={"List-Unsubscribe": UNSUBSCRIBE},
        attachments=tuple(files),
    )

    assert sender.send(vendor.account(), message).error is None

    seen = READERS[vendor.provider](vendor.server.requests[-1])
    assert seen.people == [
        ["ada@example.com"],
        ["grace@example.com"],
        ["audit@xn--bcher-kva.example"],
        ["help@example.com"],
    ]
    assert seen.subject == "طلبك Bcc: eve@example.com"
    assert seen.bodies == ["Grüße", "<p>Grüße</p>"]
    assert seen.unsubscribe == UNSUBSCRIBE
    assert seen.files == {file.filename: file.content for file in files}


@every_vendor
@pytest.mark.parametrize(
    "fields",
    [{"cc": ("a@example.com, b@example.com",)}, {"headers": {"From": "boss@example.com"}}],
    ids=["two addresses as one", "reserved header"],
)
def test_an_email_that_cannot_be_encoded_fails_before_any_request(sender, vendor, fields):
    outcome = sender.send(vendor.account(), vendor.message(**fields))

    assert type(outcome.error) is errors.BadContent
    assert not vendor.server.requests


@pytest.mark.parametrize(
    ("vendor", "megabytes"), [("graph", 3), ("postmark", 8)], indirect=["vendor"]
)
def test_an_email_over_the_vendors_limit_is_refused_by_size(sender, vendor, megabytes):
    file = Attachment("big.bin", "application/octet-stream", bytes(megabytes * 1024 * 1024))

    outcome = sender.send(vendor.account(), vendor.message(attachments=(file,)))

    assert type(outcome.error) is errors.BadContent
    assert "bytes once encoded" in str(outcome.error)
    assert not vendor.server.requests


@every_vendor
def test_an_address_may_be_repeated_in_cc(sender, vendor):
    assert sender.send(vendor.account(), vendor.message(cc=(vendor.address,))).error is None


@every_vendor
def test_one_connection_serves_many_sends(sender, vendor):
    account = vendor.account()

    assert [sender.send(account, vendor.message()).error for _ in range(4)] == [None] * 4
    assert vendor.server.connections == 1


@every_vendor
def test_a_page_with_status_200_is_not_a_success(sender, vendor):
    vendor.script(Answer(200, "<html>Welcome</html>"))

    assert type(sender.send(vendor.account(), vendor.message()).error) is errors.OutcomeUnknown


@every_vendor
def test_a_redirect_is_not_followed(sender, vendor):
    with Receiver() as elsewhere:
        vendor.script(Answer(307, headers={"Location": elsewhere.url}))
        outcome = sender.send(vendor.account(), vendor.message())

    assert type(outcome.error) is errors.BadConfig
    assert not elsewhere.requests


@every_vendor
def test_an_address_that_is_no_longer_allowed_is_not_dialled(sender, vendor, settings):
    account = vendor.account()
    settings.TIDINGS_ALLOWED_NETWORKS = []

    assert type(sender.send(account, vendor.message()).error) is errors.BadConfig
    assert not vendor.server.requests
