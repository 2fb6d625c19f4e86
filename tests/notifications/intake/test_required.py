"""Which messages are required or urgent when the producer does not say."""

from datetime import UTC, datetime, timedelta

import pytest

from notifications.routing import audience
from tests.fixtures import work, work_until
from tests.notifications.intake.entrances import ENTRANCES
from tests.notifications.uploads import steps as uploads

ADA = {"id": "ada", "email": "ada@example.com"}


@pytest.fixture
def shop(tenant, mail_server):
    tenant.smtp(mail_server)
    tenant.post("topics/all/recipients", {"recipients": [ADA]}).expect(200)
    return tenant


def test_a_send_to_listed_people_has_no_unsubscribe_link(shop, mail_server):
    shop.template("reset", subject="Reset", text="Reset your password")
    shop.send("email", ["ada", {"email": "once@example.com"}], template="reset")

    shop.settle()

    assert [mail.parsed["List-Unsubscribe"] for mail in mail_server.messages] == [None, None]
    assert not any("/preferences/" in mail.text for mail in mail_server.messages)


def test_an_opt_out_stops_every_send_but_those_to_listed_people_with_no_category(shop):
    choices = {"rules": {"(direct)": False}, "categories": {"news": False}}
    shop.patch("recipients/ada/preferences", choices).expect(200)
    cases = [
        (["ada"], {}, ""),
        ([ADA], {"category": ""}, ""),
        (["ada"], {"required": False}, "opted_out"),
        (["ada"], {"category": "news"}, "opted_out"),
        ([{"topic": "all"}], {}, "opted_out"),
        (["ada", {"topic": "all"}], {}, "opted_out"),
        (["ada", {"members": True}], {}, "opted_out"),
        ([{"topic": "all"}], {"required": True}, ""),
    ]
    expected = {shop.send("email", to, **options): reason for to, options, reason in cases}

    assert {row["event"]: row["reason"] for row in shop.settle()} == expected


def test_a_send_to_a_file_can_be_unsubscribed_from(shop, mail_server):
    shop.template("offer", subject="Offer", text="Half price")
    shop.patch("recipients/ada/preferences", {"rules": {"(direct)": False}}).expect(200)

    content = "id,email\nada,\nbo,bo@example.com\n"
    uploads.run(shop, content, "send", channel="email", template="offer")

    assert {row["recipient"]: row["reason"] for row in shop.settle()} == {
        "ada": "opted_out",
        "bo": "",
    }
    (mail,) = mail_server.messages
    assert mail.parsed["List-Unsubscribe"]


@pytest.mark.parametrize("submit", ENTRANCES)
def test_a_sensitive_event_is_required_and_urgent_unless_it_says_otherwise(shop, submit):
    shop.rule("email", event_type="code", category="security", priority="bulk")
    shop.patch("recipients/ada/preferences", {"channels": {"email": False}}).expect(200)

    for options in ({}, {"priority": "normal"}, {"required": False}):
        assert not submit(shop, {"type": "code", "to": ["ada"], "sensitive": True, **options})

    rows = sorted(shop.settle(), key=lambda row: row["event"])
    assert [(row["status"], row["priority"]) for row in rows] == [
        ("sent", "urgent"),
        ("sent", "normal"),
        ("skipped", "urgent"),
    ]


def test_a_sensitive_event_does_not_wait_for_quiet_hours_and_the_preview_agrees(shop):
    now, hour = datetime.now(UTC), timedelta(hours=1)
    hours = {"start": f"{now - hour:%H:%M}", "end": f"{now + hour:%H:%M}"}
    shop.patch("recipients/ada", {"timezone": "UTC", "quiet_hours": hours}).expect(200)
    shop.rule("email", event_type="code")
    event = {"type": "code", "to": ["ada"], "sensitive": True}

    (forecast,) = shop.post("events/preview", event).expect(200)["deliveries"]
    shop.event(**event)
    work()

    assert (forecast["reason"], shop.delivery()["status"]) == ("", "sent")


def test_a_sensitive_event_is_required_and_urgent_for_a_large_topic(shop, monkeypatch):
    monkeypatch.setattr(audience, "FIRST_CHUNK_SIZE", 0)
    shop.rule("email", event_type="code")
    shop.patch("recipients/ada/preferences", {"channels": {"email": False}}).expect(200)

    shop.event("code", to=[{"topic": "all"}], sensitive=True)

    work_until(shop.deliveries)
    assert [(row["status"], row["priority"]) for row in shop.settle()] == [("sent", "urgent")]


def test_a_message_is_required_if_its_event_or_its_rule_is(shop):
    shop.rule("email", event_type="optional")
    shop.rule("email", event_type="essential", required=True)
    shop.patch("recipients/ada/preferences", {"channels": {"email": False}}).expect(200)

    expected = {
        shop.event("optional", to=["ada"], required=True): "sent",
        shop.event("optional", to=["ada"]): "skipped",
        shop.event("essential", to=["ada"], required=False): "sent",
    }

    assert {row["event"]: row["status"] for row in shop.settle()} == expected
