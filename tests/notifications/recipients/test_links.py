"""Whose preferences a link opens."""

import pytest
from django.test import Client

from notifications.models import Recipient
from notifications.recipients.redaction import redact_text
from tests.notifications.recipients.reader import link_for, one_click, reasons, switches, turn
from tests.notifications.uploads import steps as uploads

OTHER = {"email": ("email", "other@example.com"), "sms": ("phone", "+447400654321")}
CHANNELS = {"email": {"email"}, "sms": {"sms", "whatsapp"}}
CHOICES = "recipients/ada/preferences"
NO_CHOICES = {"channels": {}, "categories": {}}
NEW_ADA = {"id": "ada", "email": "new@example.com"}
CREATIONS = {
    "put": lambda tenant: tenant.put("recipients/ada", NEW_ADA).expect(201),
    "inline": lambda tenant: link_for(tenant, NEW_ADA),
    "topic": lambda tenant: tenant.post("topics/all/recipients", {"recipients": [NEW_ADA]}),
    "import": lambda tenant: uploads.run(tenant, "id,email\nada,new@example.com\n"),
}


def channels_on(link):
    return {name.partition(":")[0] for name in switches(link)}


@pytest.mark.parametrize("channel", OTHER)
def test_a_link_sent_to_another_address_controls_that_address_alone(news, channel):
    other = {"id": "ada", **dict([OTHER[channel]])}

    link = link_for(news, other, channel)

    assert channels_on(link) == CHANNELS[channel]
    assert one_click(link).status_code == 200
    assert reasons(news, other, "ada", channel=channel) == ["opted_out", ""]
    assert news.get(CHOICES).json() == NO_CHOICES
    news.patch(CHOICES, {"channels": {channel: False}}).expect(200)
    assert switches(link)[channel]


def test_the_stored_address_in_another_case_gets_the_recipients_link(news):
    assert "sms" in switches(link_for(news, {"id": "ada", "email": "ADA@example.com"}))


@pytest.mark.parametrize(
    ("channel", "imported"), [("email", False), ("sms", False), ("email", True)]
)
def test_a_filled_in_address_gets_its_own_link_until_it_is_set(news, channel, imported):
    field, address = OTHER[channel]
    news.patch("recipients/ada", {field: None}).expect(200)

    links = [link_for(news, to, channel) for to in ({"id": "ada", field: address}, "ada")]
    news.patch("recipients/ada", {"name": "Ada"}).expect(200)
    links.append(link_for(news, "ada", channel))

    for link in links:
        assert channels_on(link) == CHANNELS[channel]
    if imported:
        uploads.run(news, f"id,{field}\nada,{address}\n")
    else:
        news.patch("recipients/ada", {field: address}).expect(200)
    assert switches(link_for(news, "ada", channel)).keys() >= {"email", "sms"}


@pytest.mark.parametrize("channel", OTHER)
def test_the_link_of_a_filled_in_address_leaves_the_recipients_opt_outs_alone(news, channel):
    field, address = OTHER[channel]
    news.patch("recipients/ada", {field: None}).expect(200)
    link = link_for(news, {"id": "ada", field: address}, channel)
    news.patch(CHOICES, {"channels": {channel: False}}).expect(200)

    assert switches(link)[channel]
    turn(link, channel, on=True)

    assert reasons(news, "ada", {field: address}, channel=channel) == ["opted_out", "opted_out"]


def test_a_recipients_link_leaves_the_opt_outs_of_a_filled_in_address_alone(news):
    phone = dict([OTHER["sms"]])
    one_click(link_for(news, phone, "sms"))
    news.patch("recipients/ada", {"phone": None}).expect(200)
    link = link_for(news, {"id": "ada", **phone})

    assert switches(link)["sms:categories:news"]
    turn(link, "sms:categories:news", on=True)

    assert reasons(news, "ada", phone, channel="sms") == ["opted_out", "opted_out"]
    assert news.get(CHOICES).json()["categories"]["news"]["sms"] is False
    news.patch(CHOICES, {"categories": {"news": True}}).expect(200)
    assert reasons(news, "ada", phone, channel="sms") == ["", ""]


@pytest.mark.parametrize("button", ["one click", "save"])
def test_a_link_unsubscribes_the_earlier_address_that_it_was_sent_to(news, button):
    link, old = link_for(news, "ada"), {"email": "ada@example.com"}
    news.patch("recipients/ada", {"email": "new@example.com"}).expect(200)

    if button == "save":
        turn(link, "email:categories:news", on=False)
    else:
        one_click(link)

    assert reasons(news, "ada", old) == ["opted_out", "opted_out"]
    assert reasons(news, old, category="orders") == [""]


def test_a_link_follows_its_recipient_to_a_new_address(news):
    link = link_for(news, "ada")
    news.patch("recipients/ada", {"email": "new@example.com"}).expect(200)

    turn(link, "email", on=False)

    assert reasons(news, "ada") == ["opted_out"]


@pytest.mark.parametrize(
    ("removal", "nonce"),
    [(("POST", "recipients/ada/erase"), False), (("DELETE", "recipients/ada"), True)],
)
@pytest.mark.parametrize("way", CREATIONS)
def test_an_old_link_only_unsubscribes_the_address_that_it_was_sent_to(news, removal, nonce, way):
    if not nonce:  # As for a recipient who was created by 0.2.0.
        Recipient.objects.update(link_nonce="")
    link = link_for(news, "ada")
    assert news.request(*removal).status in (200, 204)
    CREATIONS[way](news)
    assert switches(link_for(news, "ada"))

    assert Client().get(link).status_code == 404
    assert Client().post(link, {"save": "", "was:email": "on"}).status_code == 404
    response = one_click(link)

    assert response.status_code == 200 and "<input" not in response.text
    assert news.get(CHOICES).json() == NO_CHOICES
    assert reasons(news, "ada", {"email": "ada@example.com"}) == ["", "opted_out"]


def test_every_kind_of_link_is_redacted(news):
    for to, channel in (("ada", "email"), ("ada", "in_app"), ({"phone": "+447400654321"}, "sms")):
        assert redact_text(link_for(news, to, channel)) == "/preferences/hidden"
