"""A receipt that blames the config or the route has the message sent again."""

from datetime import timedelta
from urllib.parse import urlsplit

import pytest
from django.db.models import F, Sum

from notifications import tasks
from notifications.models import Delivery, Event, Lane, Rollup
from notifications.models.lanes import LONG_AGO
from tenants.admin.display import url_of
from tests.admin.browsing import member_of
from tests.fakes.vendors import meta, twilio
from tests.fixtures import QUICK_RETRY, work, work_until
from tests.notifications.delivery.test_receipt_order import EarlyReportingTwilio
from tests.tenants.helpers import member

ADA = {"email": "ada@example.com", "phone": "+14155552671"}
LONDON = {"phone": "+447400123456"}
SUSPENDED, UNREGISTERED = 30002, 30034


class Account:
    """A config at a fake vendor."""

    def __init__(self, tenant, vendor, key, **fields):
        self.tenant, self.vendor, self.key = tenant, vendor, key
        self.config = tenant.config(
            vendor.channel, vendor.provider, vendor.settings(), key=key, retry=QUICK_RETRY, **fields
        )

    def report(self, status, code=None, index=-1):
        url, body, headers = self.vendor.receipt(
            self.vendor.messages[index], self.config["callback_url"], status, code
        )
        path = urlsplit(url)._replace(scheme="", netloc="").geturl()
        self.tenant.anonymous().post(path, body=body, headers=headers).expect(200)

    def fail_all(self, code):
        for index in range(len(self.vendor.messages)):
            self.report("failed", code, index)

    @property
    def problem(self):
        return self.tenant.get(f"channel-configs/{self.key}").expect(200)["problem"]


@pytest.fixture
def main(tenant):
    with twilio.TwilioSms() as vendor:
        yield Account(tenant, vendor, "main")


@pytest.fixture
def spare(tenant):
    with twilio.TwilioSms() as vendor:
        yield Account(tenant, vendor, "spare", rank=1)


def people(count):
    return [{"phone": f"+1415555{2000 + n}"} for n in range(count)]


def send(tenant, to=(ADA,), **fields):
    event = tenant.send("sms", to, **fields)
    work()
    return event


def states(tenant, **filters):
    return [(row["status"], row["reason"]) for row in tenant.deliveries(**filters)]


def work_after_hold():
    Lane.objects.update(held_until=LONG_AGO)
    work()


@pytest.mark.parametrize(
    ("vendor", "code"),
    [
        (twilio.TwilioSms, SUSPENDED),
        (twilio.TwilioSms, UNREGISTERED),
        (meta.Meta, 131031),
        (meta.Meta, 131042),
    ],
)
def test_the_message_goes_through_the_next_config(tenant, receiver, mailoutbox, vendor, code):
    member(tenant, "owner", "owner@example.com")
    mailoutbox.clear()
    tenant.webhook(receiver, status_events=["delivery.sent", "delivery.failed"])
    with vendor() as first, vendor() as second:
        main = Account(tenant, first, "main")
        Account(tenant, second, "spare", rank=1)
        tenant.send(vendor.channel, [ADA])
        work()

        # A repeat and a straggler, before and after the second attempt.
        for _ in range(2):
            main.report("failed", code)
            main.report("sent")
            work()
        tasks.sweep()

    delivery = tenant.delivery(channel=vendor.channel)
    assert (delivery["status"], delivery["attempt_count"]) == ("sent", 2)
    assert [attempt["config"] for attempt in delivery["attempts"]] == ["main", "spare"]
    assert (first.sends, second.sends) == (1, 1)
    assert str(code) in main.problem
    assert [str(code) in mail.body for mail in mailoutbox] == [True]
    assert [request.json()["type"] for request in receiver.requests] == ["delivery.sent"] * 2
    counted = Rollup.objects.filter(channel=vendor.channel).values_list("status")
    assert list(counted.annotate(Sum("count"))) == [("sent", 1)]


def test_the_timeline_says_why_the_message_was_sent_again(tenant, main, spare):
    event = send(tenant)
    main.report("failed", UNREGISTERED)
    work()

    page = member_of("acme", "viewer").get(url_of(Event, event, "timeline")).text

    why = "The route was at fault, not the message. failed: Twilio error 30034"
    assert page.index("Through main") < page.index(why) < page.index("Through spare")


def test_a_throttled_message_waits_for_its_own_config(tenant):
    with meta.Meta() as vendor:
        main = Account(tenant, vendor, "main")
        tenant.send("whatsapp", [ADA])
        work()

        main.report("failed", 130429)

        assert states(tenant) == [("pending", "throttled")]
        work_after_hold()
    assert (states(tenant), vendor.sends, main.problem) == ([("sent", "")], 2, "")


def test_too_many_messages_to_one_person_delay_only_that_one(tenant):
    with meta.Meta() as vendor:
        main = Account(tenant, vendor, "main")
        tenant.send("whatsapp", [ADA])
        work()

        main.report("failed", 131056)

        assert states(tenant) == [("pending", "throttled")]
        assert Lane.objects.get().breaker_reason == ""
        tenant.settle()
    assert (states(tenant), vendor.sends) == ([("sent", "")], 2)


def test_a_receipt_about_one_person_does_not_end_the_configs_hold(tenant):
    with meta.Meta() as vendor:
        main = Account(tenant, vendor, "main")
        tenant.send("whatsapp", [ADA])
        work()
        vendor.script(meta.error(131042))
        tenant.send("whatsapp", [LONDON])
        work()

        main.report("failed", 131056, index=0)

    assert states(tenant) == [("pending", "throttled"), ("pending", "bad_config")]
    assert "131042" in main.problem


def test_a_receipt_that_beats_the_reply_counts_too(tenant, spare):
    with EarlyReportingTwilio() as vendor:
        main = Account(tenant, vendor, "main")
        vendor.before_response = lambda: main.report("failed", SUSPENDED)
        tenant.send("sms", [ADA])

        work_until(lambda: spare.vendor.sends)

    assert [attempt["config"] for attempt in tenant.delivery()["attempts"]] == ["main", "spare"]


@pytest.mark.parametrize("code", [SUSPENDED, UNREGISTERED])
def test_only_a_delivered_probe_releases_the_backlog(tenant, main, code):
    send(tenant, people(5))
    main.fail_all(code)
    work()
    assert states(tenant) == [("pending", "bad_config")] * 5

    for probes in (1, 2):
        work_after_hold()
        main.report("sent")
        work()
        assert (main.vendor.sends, bool(main.problem)) == (5 + probes, True)
        main.report("failed", code)
    work_after_hold()
    main.report("delivered")
    work()

    assert (main.vendor.sends, main.problem) == (5 + 2 + 5, "")
    assert sorted(states(tenant)) == [("delivered", ""), *[("sent", "")] * 4]


def test_a_probe_that_gets_no_receipt_in_time_releases_the_backlog(tenant, main):
    send(tenant, people(4))
    main.fail_all(SUSPENDED)
    work_after_hold()
    work_after_hold()
    assert main.vendor.sends == 4 + 2

    Lane.objects.update(probe_accepted_at=F("probe_accepted_at") - timedelta(minutes=1))
    work_after_hold()

    assert (states(tenant), main.problem) == ([("sent", "")] * 4, "")


def test_an_unregistered_sender_still_reaches_other_countries(tenant, main):
    send(tenant)
    main.report("failed", UNREGISTERED)

    send(tenant, [LONDON])
    main.report("delivered")
    work()

    assert states(tenant) == [("pending", "bad_config"), ("delivered", "")]
    assert "route US" in main.problem


def test_a_message_that_alone_keeps_failing_stops_holding_the_others(tenant, main):
    bad = send(tenant)
    for _ in range(2):
        main.report("failed", SUSPENDED)
        send(tenant, [LONDON])
        work_after_hold()
        main.report("delivered")
        work()

    main.report("failed", SUSPENDED)

    assert (states(tenant, event=bad), main.problem) == ([("pending", "bad_config")], "")
    assert states(tenant, event=send(tenant, [LONDON])) == [("sent", "")]


def test_a_late_sent_receipt_does_not_end_a_delivery_that_waits(tenant, main):
    main.vendor.script(twilio.Case.TEMPORARY)
    send(tenant)
    main.report("failed", SUSPENDED)

    main.report("sent")
    main.report("undelivered", 30008)
    assert states(tenant) == [("pending", "bad_config")]

    main.report("delivered")
    assert states(tenant) == [("delivered", "")]


def test_a_receipt_from_before_the_config_was_mended_does_not_hold_it(tenant, main):
    send(tenant)
    tenant.patch("channel-configs/main", {"settings": {"messaging_service_sid": "MG1"}}).expect(200)

    main.report("failed", SUSPENDED)
    work()

    assert (states(tenant), main.vendor.sends, main.problem) == ([("sent", "")], 2, "")


@pytest.mark.parametrize("why", ["cancelled", "sensitive"])
def test_a_message_that_cannot_go_again_fails_but_holds_the_config(tenant, main, spare, why):
    event = send(tenant, sensitive=why == "sensitive")
    if why == "cancelled":
        tenant.post(f"events/{event}/cancel").expect(200)
    tasks.tick()

    main.report("failed", SUSPENDED)
    send(tenant, [LONDON])

    assert states(tenant) == [("failed", "undelivered"), ("sent", "")]
    assert (main.vendor.sends, spare.vendor.sends) == (1, 1)
    assert "30002" in main.problem


def test_an_expired_message_is_not_sent_again(tenant, main, spare):
    send(tenant, ttl=60)
    Delivery.objects.update(expires_at=LONG_AGO)

    main.report("failed", SUSPENDED)
    work()

    assert (states(tenant), spare.vendor.sends) == ([("failed", "expired")], 0)


@pytest.mark.parametrize("is_cancelled", [False, True])
def test_a_fallback_that_was_skipped_gets_its_turn(tenant, main, mail_server, is_cancelled):
    tenant.smtp(mail_server)
    tenant.template("hello", subject="Hello", text="Hello there")
    step = {"template": "hello"}
    fallback = step | {"channel": "email", "unless": "sent", "fallback_after": 1}
    tenant.rule(step | {"channel": "sms"}, fallback)
    event = tenant.event(to=[ADA])
    for queue in ("route", "deliver_sms", "deliver_email"):
        tasks.DRAIN_TASKS[queue]()
    assert states(tenant, channel="email") == [("skipped", "already_sent")]
    if is_cancelled:
        tenant.post(f"events/{event}/cancel").expect(200)

    main.report("failed", SUSPENDED)
    tenant.settle()

    ended = ("failed", "undelivered") if is_cancelled else ("cancelled", "fell_back")
    assert states(tenant, channel="sms") == [ended]
    assert len(mail_server.messages) == (not is_cancelled)


def test_an_unreachable_carrier_fails_only_that_message(tenant, main):
    send(tenant)

    main.report("undelivered", 30006)
    send(tenant)

    assert states(tenant) == [("failed", "undelivered"), ("sent", "")]
    assert (tenant.list("suppressions"), main.problem) == ([], "")
