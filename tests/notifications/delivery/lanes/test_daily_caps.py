"""Daily caps: what is counted, what is held, and what releases it."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest
from django.db import connection
from django.utils import timezone

from channels_app.messages import Channel
from notifications import tasks
from notifications.delivery.lanes.daily_caps import end_of_day, ordinary_share
from notifications.delivery.worker.capacity import WorkerCapacity
from notifications.delivery.worker.claim import claim
from notifications.models import DailyCount
from tenants.serializers import DailyCapsSerializer
from tests.admin.browsing import member_of
from tests.fakes.http import Answer
from tests.fixtures import work, work_until


def phones(count):
    return [{"phone": f"+1415555{n:04}"} for n in range(count)]


def cap(tenant, **caps):
    tenant.patch("", {"daily_caps": caps}).expect(200)


def states(tenant, **filters):
    work()
    return Counter(
        row["reason"] if row["status"] == "pending" else row["status"].replace("delivered", "sent")
        for row in tenant.deliveries(**filters)
    )


@pytest.fixture
def capped(tenant):
    tenant.config("sms")
    cap(tenant, sms=20)
    tenant.send("sms", phones(30))
    assert states(tenant) == {"sent": 18, "daily_cap": 12}
    return tenant


def test_a_held_backlog_gives_workers_nothing_to_do(capped):
    taken = claim("sms", WorkerCapacity())
    assert (taken.lane_batches, taken.wait) == ([], None)


def test_urgent_messages_pass_the_backlog_until_the_whole_cap_is_used(capped):
    first = capped.send("sms", phones(1), priority="urgent")
    assert states(capped, event=first) == {"sent": 1}
    more = capped.send("sms", phones(3), priority="urgent")
    assert states(capped, event=more) == {"sent": 1, "daily_cap": 2}
    assert states(capped) == {"sent": 20, "daily_cap": 14}


def test_raising_or_removing_the_cap_releases_what_is_held(capped):
    cap(capped, sms=30)
    assert states(capped) == {"sent": 27, "daily_cap": 3}
    cap(capped)
    assert states(capped) == {"sent": 30}


def test_other_channels_and_tenants_are_not_held(capped, new_tenant):
    other = new_tenant()
    other.config("sms")
    other.send("sms", phones(25))
    capped.config("email")
    capped.send("email", [{"email": "ada@example.com"}])
    assert states(other) == {"sent": 25}
    assert states(capped, channel="email") == {"sent": 1}


def test_owners_are_mailed_once_a_day_and_each_day_starts_afresh(capped, mailoutbox):
    member_of("acme", "owner")
    member_of("acme", "viewer")
    tasks.sweep()
    tasks.sweep()
    (mail,) = mailoutbox
    assert mail.to == ["owner@acme.example"]
    assert "18 of the daily cap of 20 on sms" in mail.body

    capped.send("sms", phones(10))
    DailyCount.objects.update(until=timezone.now())
    assert states(capped) == {"sent": 36, "daily_cap": 4}
    tasks.sweep()
    assert len(mailoutbox) == 2


def test_what_is_skipped_or_fails_before_sending_is_not_counted(tenant):
    cap(tenant, sms=10)
    tenant.send("sms", phones(15))
    assert states(tenant) == {"failed": 15}
    tenant.config("sms")
    for person in phones(12):
        tenant.post("suppressions", {"channel": "sms", "address": person["phone"]}).expect(201)
    event = tenant.send("sms", phones(22))
    assert states(tenant, event=event) == {"skipped": 12, "sent": 9, "daily_cap": 1}


def test_a_send_that_the_provider_refuses_is_not_counted(tenant, receiver):
    tenant.webhook(receiver)
    tenant.rule("webhook")
    cap(tenant, webhook=4)
    receiver.script(*[Answer(503)] * 4)
    tenant.events(5)
    work_until(lambda: states(tenant) == {"sent": 3, "daily_cap": 2})
    assert len(receiver.requests) == 7


def test_the_inbox_can_be_capped(tenant):
    cap(tenant, in_app=3)
    tenant.send("in_app", [{"id": f"p{n}"} for n in range(4)])
    assert states(tenant) == {"sent": 2, "daily_cap": 2}


def test_workers_that_claim_several_lanes_at_once_share_one_count(tenant):
    for key in "abcd":
        tenant.config("sms", key=key)
        tenant.send("sms", phones(40), config=key)
    cap(tenant, sms=100)
    tasks.DRAIN_TASKS["route"]()

    def take(_):
        try:
            return sum(
                len(batch.rows)
                for _ in range(20)
                for batch in claim("sms", WorkerCapacity()).lane_batches
            )
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as workers:
        assert sum(workers.map(take, range(4))) + take(0) == 90


def test_the_day_follows_the_tenants_time_zone(tenant):
    tenant.patch("", {"timezone": "Asia/Kolkata", "daily_caps": {"sms": 0}}).expect(200)
    tenant.config("sms")
    tenant.send("sms", phones(1), priority="urgent")
    assert states(tenant) == {"daily_cap": 1}
    assert "at 00:00 in Asia/Kolkata" in tenant.delivery()["detail"]
    clocks_change = datetime(2026, 3, 8, 6, tzinfo=UTC)
    assert end_of_day(clocks_change, "America/New_York") == datetime(2026, 3, 9, 4, tzinfo=UTC)


def test_the_reserve_is_a_tenth_rounded_up():
    assert [ordinary_share(n) for n in (0, 1, 2, 10, 11, 1000)] == [0, 1, 1, 9, 9, 900]


def test_every_channel_can_be_capped_and_nothing_else(tenant):
    assert set(DailyCapsSerializer().fields) == set(Channel)
    for bad in ({"fax": 1}, {"sms": -1}, {"sms": "lots"}, [], None):
        tenant.patch("", {"daily_caps": bad}).expect(400)
