"""Preferences, digests, escalation, quiet hours and languages, on real processes."""

from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from tests.acceptance.steps import add_config
from tests.fakes.smtp import MailServer
from tests.harness import wait_until

ADA = {"id": "ada", "email": "ada@example.com"}
BO = {"id": "bo", "email": "bo@example.com"}


@pytest.fixture
def mail(tenant):
    with MailServer() as server:
        add_config(tenant, "email", "smtp", server.settings(), key="mail")
        yield server


def add_rule(tenant, *steps, **content):
    tenant.post("templates", {"key": "t", "content": content}).expect(201)
    steps = [{"template": "t", **step} for step in steps]
    tenant.post("rules", {"key": "r", "category": "orders", "steps": steps}).expect(201)


def post(tenant, *to, **fields):
    return tenant.post("events", {"type": "order.shipped", "to": to, **fields}).expect(202)["id"]


def emails(tenant, count, status=None):
    """Wait for `count` emails to end or reach `status`; return status and reason by recipient."""

    def ready():
        rows = tenant.list("deliveries?channel=email")
        wanted = [r for r in rows if (r["status"] == status if status else r["ended_at"])]
        return len(wanted) == count and {r["recipient"]: (r["status"], r["reason"]) for r in rows}

    return wait_until(ready)


def test_an_opt_out_is_honoured_for_a_message_already_queued(tenant, mail):
    add_rule(tenant, {"channel": "email"}, en={"subject": "Shipped"})
    tenant.post("channel-configs/mail/pause").expect(200)
    post(tenant, ADA, BO)
    emails(tenant, 2, "pending")

    choice = {"categories": {"orders": {"email": False}}}
    tenant.request("PATCH", "recipients/ada/preferences", choice).expect(200)
    tenant.post("channel-configs/mail/resume").expect(200)

    assert emails(tenant, 2) == {"ada": ("skipped", "opted_out"), "bo": ("sent", "")}
    assert [message.recipients for message in mail.messages] == [[BO["email"]]]


def test_twenty_concurrent_events_make_one_digest(tenant, mail):
    listed = "{% for event in events %}{{ event.data.n }} {% endfor %}"
    add_rule(tenant, {"channel": "email", "digest": {"window": 1}}, en={"subject": listed})
    # Paused, the digest stays open however slowly this machine posts.
    tenant.post("channel-configs/mail/pause").expect(200)

    with ThreadPoolExecutor(20) as threads:
        list(threads.map(lambda n: post(tenant, ADA, data={"n": n}), range(20)))
    wait_until(lambda: not tenant.list("events?status=received"))
    tenant.post("channel-configs/mail/resume").expect(200)

    emails(tenant, 1)
    (message,) = mail.messages
    assert sorted(map(int, message.subject.split())) == list(range(20))


def test_an_escalation_is_stopped_by_a_read(tenant, mail):
    steps = [{"channel": "in_app"}, {"channel": "email", "delay": 1, "unless": "read"}]
    add_rule(tenant, *steps, en={"subject": "Shipped"})
    tenant.post("channel-configs/mail/pause").expect(200)
    post(tenant, ADA, BO)

    wait_until(lambda: tenant.list("recipients/ada/inbox"))
    tenant.post("recipients/ada/inbox/read", {"all": True}).expect(200)
    tenant.post("channel-configs/mail/resume").expect(200)

    assert emails(tenant, 2) == {"ada": ("skipped", "already_read"), "bo": ("sent", "")}


def test_a_night_time_message_is_held_until_morning(tenant, mail):
    add_rule(tenant, {"channel": "email"}, en={"subject": "Shipped"})
    # A zone where it is now between one and two at night.
    hours_ahead = (1 - datetime.now(UTC).hour + 12) % 24 - 12
    zone = f"Etc/GMT{-hours_ahead:+d}"
    asleep = {**ADA, "timezone": zone, "quiet_hours": {"start": "22:00", "end": "08:00"}}
    tenant.request("PUT", "recipients/ada", asleep).expect(201)
    post(tenant, "ada")

    (held,) = wait_until(lambda: tenant.list("deliveries?reason=quiet_hours"))

    due = datetime.fromisoformat(held["due_at"])
    assert (f"{due.astimezone(ZoneInfo(zone)):%H:%M}", mail.messages) == ("08:00", [])
    assert due - datetime.now(UTC) <= timedelta(hours=7)
    over = {"quiet_hours": {"start": "22:00", "end": "00:30"}}
    tenant.request("PATCH", "recipients/ada", over).expect(200)
    assert emails(tenant, 1) == {"ada": ("sent", "")}


def test_one_event_is_rendered_in_english_and_arabic(tenant, mail):
    english = {"subject": "Order {{ data.order }}", "html": "<p>On its way</p>"}
    arabic = {"subject": "الطلب {{ data.order }}", "html": "<p>في الطريق</p>"}
    add_rule(tenant, {"channel": "email"}, en=english, ar=arabic)

    post(tenant, ADA, {**BO, "locale": "ar-SA"}, data={"order": 7})

    to_ada, to_bo = sorted(mail.wait_for(2), key=lambda message: message.recipients)
    assert (to_ada.subject, to_bo.subject) == ("Order 7", "الطلب 7")
    assert 'dir="rtl"' in to_bo.html and 'dir="rtl"' not in to_ada.html
