"""What reaches each email vendor, read back from its own request format."""

import pytest

from channels_app import errors
from channels_app.messages import Attachment
from tests.fakes.http import Answer, Receiver
from tests.fakes.vendors import vendors
from tests.fakes.vendors.delivered import READERS, delivered_by

UNSUBSCRIBE = f"<https://tidings.example.com/unsubscribe/{'aB3_' * 60}>"


every_vendor = pytest.mark.parametrize("vendor", [each.provider for each in READERS], indirect=True)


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

    (seen,) = delivered_by(vendor)
    shown = [[address for _, address in seen.mailboxes(name)] for name in ("To", "Cc", "Reply-To")]
    assert shown == [["ada@example.com"], ["grace@example.com"], ["help@example.com"]]
    assert seen.recipients == [
        "ada@example.com",
        "grace@example.com",
        "audit@xn--bcher-kva.example",
    ]
    assert "Bcc" not in seen.parsed
    assert seen.parsed["Subject"] == "طلبك Bcc: eve@example.com"
    assert (seen.body("plain"), seen.body("html")) == ("Grüße", "<p>Grüße</p>")
    # Undecoded, as a mailbox provider reads it.
    assert dict(seen.parsed.raw_items())["List-Unsubscribe"] == UNSUBSCRIBE
    arrived = {f.get_filename(): f.get_payload(decode=True) for f in seen.parsed.iter_attachments()}
    assert arrived == {file.filename: file.content for file in files}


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
