"""Bad messages hold up no others, and a receiver that is down gets few calls."""

from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from notifications.delivery.lanes.probes import MAX_FAILED_MESSAGES, MAX_FAILED_ON_ROUTE
from notifications.models import Delivery, Lane
from notifications.models.lanes import LONG_AGO
from tests.fakes.http import Answer
from tests.fakes.smtp import DROP, MailServer
from tests.fakes.vendors.twilio import TwilioSms
from tests.fixtures import work
from tests.properties import seeded

# No retry falls due during a test, and an open breaker stays open for 30 s.
SLOW_RETRY = {"initial_delay": 600}
GOOD = 200


def post(tenant, statuses):
    events = [{"type": "asked", "data": {"status": status}} for status in statuses]
    tenant.post("events/batch", {"events": events}).expect(202)


def as_asked(request):
    return Answer(request.json()["data"]["status"])


runs = st.tuples(st.sampled_from([GOOD, 400, 429, 500]), st.integers(1, 30))


@settings(seeded, max_examples=12)
@given(st.lists(st.lists(runs, min_size=1, max_size=3), min_size=1, max_size=3))
def test_good_messages_never_wait_for_a_retry_or_a_probe(new_tenant, receiver, batches):
    tenant, receiver.answer = new_tenant(), as_asked
    tenant.webhook(receiver, retry=SLOW_RETRY, max_in_flight=10)
    tenant.rule("webhook")
    receiver.requests.clear()
    posted = Counter()

    for batch in batches:
        statuses = [status for status, count in batch for _ in range(count)]
        posted.update(statuses)
        post(tenant, statuses)
        work()

        assert Counter(each.json()["data"]["status"] for each in receiver.requests) == posted
    assert len(tenant.deliveries(status="sent")) == posted[GOOD]


@pytest.mark.parametrize(("status", "most_calls"), [(503, 10 + 5), (500, 10 + MAX_FAILED_MESSAGES)])
def test_a_receiver_that_is_down_gets_few_calls(tenant, receiver, status, most_calls):
    receiver.answer = Answer(status)
    tenant.webhook(receiver, retry=SLOW_RETRY, max_in_flight=5)
    tenant.rule("webhook")
    tenant.events(400)

    work()

    # One more is the probe that is due as soon as the breaker opens.
    calls = len(receiver.requests)
    assert 10 <= calls <= most_calls + 1

    Lane.objects.update(probed_at=LONG_AGO)
    work()
    assert len(receiver.requests) == calls + 1

    receiver.answer = Answer(200)
    Lane.objects.update(probed_at=LONG_AGO)
    work()
    assert Delivery.objects.filter(status="sent").count() == 400 - calls - 1


def test_one_address_that_drops_the_connection_does_not_hold_its_domain(tenant, mail_server):
    tenant.smtp(mail_server, retry=SLOW_RETRY)
    mail_server.script("RCPT", DROP)
    tenant.send("email", [{"email": "bad@example.com"}])
    work()

    tenant.send("email", [{"email": f"p{n}@example.com"} for n in range(10)])
    work()

    assert len(mail_server.messages) == 10


def test_a_domain_that_drops_every_connection_gets_few_calls(tenant, mail_server):
    tenant.smtp(mail_server, retry=SLOW_RETRY)
    mail_server.script("RCPT", *[DROP] * 10)

    for number in range(MAX_FAILED_ON_ROUTE + 2):
        tenant.send("email", [{"email": f"p{number}@example.com"}])
        work()

    assert mail_server.transactions == MAX_FAILED_ON_ROUTE


def test_saving_a_config_does_not_lift_a_retry_after(tenant, receiver):
    tenant.webhook(receiver, key="hook")
    receiver.script(Answer(429, headers={"Retry-After": "600"}))
    tenant.send("webhook")
    work()

    tenant.patch("channel-configs/hook", {"rank": 3}).expect(200)
    tenant.send("webhook")
    work()

    assert len(receiver.requests) == 1
    assert [row["reason"] for row in tenant.deliveries()] == ["throttled"] * 2


@pytest.mark.parametrize("method", ["DELETE", "PATCH"])
def test_a_retry_after_holds_nothing_once_its_config_is_gone(tenant, method):
    with TwilioSms() as vendor:
        tenant.config("sms", "twilio", vendor.settings(), key="old")
        vendor.script(Answer(429, headers={"Retry-After": "600"}))
        tenant.send("sms", [{"phone": "+14155552671"}])
        work()

        tenant.config("sms", "twilio", vendor.settings(), key="new")
        tenant.request(method, "channel-configs/old", {"active": False})
        work()

    assert [(row["status"], row["config"]) for row in tenant.deliveries()] == [("sent", "new")]


def test_a_spare_that_is_broken_too_is_held_and_spends_no_attempt(tenant):
    with MailServer(login=("user", "right")) as server:
        for rank, key in enumerate(("main", "spare")):
            wrong = server.settings(password="wrong")
            tenant.config("email", "smtp", wrong, key=key, rank=rank, retry={"max_attempts": 1})
        tenant.send("email", [{"email": "ada@example.com"}])
        work()

        assert tenant.delivery()["status"] == "pending"
        assert ["535" in each["problem"] for each in tenant.list("channel-configs")] == [True] * 2

        tenant.patch("channel-configs/main", {"settings": {"password": "right"}}).expect(200)
        assert [(row["status"], row["config"]) for row in tenant.settle()] == [("sent", "main")]


def test_urgent_messages_use_the_reserve_of_a_rate_limit_and_no_more(tenant, receiver):
    tenant.webhook(receiver, rate_limit={"count": 30, "seconds": 600})
    tenant.rule("webhook")
    tenant.events(40)
    work()
    assert len(receiver.requests) == 27

    for expected in (29, 30):
        tenant.events(2, type="code", priority="urgent")
        work()
        assert len(receiver.requests) == expected

    assert [request.json()["type"] for request in receiver.requests[27:]] == ["code"] * 3
