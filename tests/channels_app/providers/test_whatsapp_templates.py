"""Managing and sending templates, at both providers that manage them."""

import json

import pytest

from channels_app import errors
from channels_app.messages import WhatsAppContent
from channels_app.whatsapp.manager import Draft
from channels_app.whatsapp.wording import is_same_message
from tests.fakes.vendors.meta import Meta
from tests.fakes.vendors.twilio import TwilioWhatsApp

PLAIN = {"body": "Hi {{1}}, it has shipped.", "examples": {"1": "Ada"}}
TRACK = {"type": "url", "text": "Track", "url": "https://shop.example/t/{{1}}", "example": "7"}
NAMED = {
    "body": "See you on {{day}} then.",
    "examples": {"day": "Monday"},
    "header": {"type": "text", "text": "Hi {{name}}", "example": "Ada"},
    "footer": "The shop",
    "buttons": [
        {"type": "quick_reply", "text": "Yes"},
        {"type": "phone", "text": "Call", "phone": "+1415"},
    ],
}
CODE = {
    "body": "{{1}} is it.",
    "examples": {"1": "1"},
    "buttons": [{"type": "copy_code", "text": "Copy"}],
}


@pytest.fixture(params=[Meta, TwilioWhatsApp])
def vendor(request):
    with request.param() as fake:
        yield fake
    assert not fake.problems


def submit(sender, vendor, wording, category="utility"):
    draft = Draft("shipped", "pt-BR", category, wording)
    return sender.call(vendor.account(), lambda provider: provider.submit(draft))


def send(sender, vendor, wording, category="utility", **values):
    state = submit(sender, vendor, wording, category)
    vendor.decide("approved")
    content = WhatsAppContent("shipped", "pt-BR", state.provider_id, wording=wording, **values)
    return sender.send(vendor.account(), vendor.message(whatsapp=content))


def image_template(vendor):
    header = {"type": "image", "example": f"{vendor.url}/sample.png"}
    return PLAIN | {"header": header, "buttons": [TRACK]}


def test_a_submitted_template_is_pending_until_it_is_reviewed(sender, vendor):
    state = submit(sender, vendor, PLAIN)
    vendor.decide("rejected", "INVALID_FORMAT")

    reviewed = sender.call(vendor.account(), lambda provider: provider.status(state.provider_id))

    assert state.status == "pending"
    assert (reviewed.status, reviewed.reason) == ("rejected", "INVALID_FORMAT")


def test_the_list_covers_every_page(sender, vendor):
    ids = [vendor.hold(f"t{number}", "pt_BR", "Olá") for number in range(5)]

    listed = sender.call(vendor.account(), lambda provider: provider.templates())

    assert [item.state.provider_id for item in listed] == ids
    assert {(item.state.language, item.state.status) for item in listed} == {("pt-BR", "approved")}


@pytest.mark.parametrize("kind", ["named", "pictured", "code"])
def test_a_template_is_listed_as_it_was_submitted(sender, vendor, kind):
    wording = {"named": NAMED, "pictured": image_template(vendor), "code": CODE}[kind]
    submit(sender, vendor, wording, "authentication" if kind == "code" else "utility")

    [listed] = sender.call(vendor.account(), lambda provider: provider.templates())

    assert is_same_message(listed.wording, wording)
    assert not is_same_message(listed.wording, PLAIN)


def test_white_space_in_a_parameter_is_collapsed(sender, vendor):
    outcome = send(sender, vendor, PLAIN, body={"1": "Ada\nof\tthe      Analytical Engine"})

    assert outcome.error is None
    assert "Ada of the Analytical Engine" in json.dumps(vendor.messages)


def test_a_picture_and_a_button_are_filled(sender, vendor):
    picture = f"{vendor.url}/parcels/7.png"
    send(
        sender,
        vendor,
        image_template(vendor),
        body={"1": "Ada"},
        header={"type": "image", "url": picture},
        buttons=({"type": "url", "index": "0", "value": "ZX7"},),
    )

    [sent] = vendor.messages
    if vendor.provider == "twilio":
        assert json.loads(sent["ContentVariables"]) == {
            "1": "Ada",
            "2": "parcels/7.png",
            "3": "ZX7",
        }
    else:
        assert [part["parameters"] for part in sent["template"]["components"]] == [
            [{"type": "image", "image": {"link": picture}}],
            [{"type": "text", "text": "Ada"}],
            [{"type": "text", "text": "ZX7"}],
        ]


@pytest.mark.parametrize("vendor", [TwilioWhatsApp], indirect=True)
def test_twilio_takes_a_picture_only_from_the_samples_host(sender, vendor):
    header = {"type": "image", "url": "https://elsewhere.example/7.png"}

    outcome = send(sender, vendor, image_template(vendor), body={"1": "Ada"}, header=header)

    assert type(outcome.error) is errors.BadContent
    assert vendor.sends == 0


@pytest.mark.parametrize("vendor", [Meta], indirect=True)
def test_meta_gets_a_code_for_the_body_and_for_the_button(sender, vendor):
    send(sender, vendor, CODE, "authentication", body={"1": "493817"})

    parts = vendor.messages[0]["template"]["components"]
    assert [(p["type"], p["parameters"][0]["text"]) for p in parts] == [
        ("body", "493817"),
        ("button", "493817"),
    ]
