"""The hourly counts agree with the deliveries, whatever became of them."""

from collections import Counter
from datetime import timedelta

import pytest
from django.utils import timezone

from notifications import tasks
from notifications.models import Delivery, Heartbeat, Rollup
from notifications.queue import heartbeat
from tests.fakes.http import Answer
from tests.fakes.vendors import twilio
from tests.fixtures import work, work_until
from tests.harness import wait_until
from tests.notifications.delivery.test_receipts import ADA, Phone


def counted(tenant):
    """Return the counts, after checking that they match the rows before and after a fold."""
    rows = [row for row in tenant.deliveries() if row["ended_at"]]
    statuses = Counter(row["status"] for row in rows)
    reasons = Counter(r["reason"] for r in rows if r["status"] not in ("sent", "delivered"))
    for _ in range(2):
        stats = tenant.get("stats").expect(200)
        assert Counter(stats["total"]["statuses"]) == statuses
        assert {each["reason"]: each["count"] for each in stats["reasons"]} == reasons
        tasks.fold_rollups()
    assert not Rollup.objects.filter(count__lt=0).exists()
    return dict(statuses)


def test_counts_follow_retries_and_replays(tenant, receiver):
    tenant.webhook(receiver, retry={"initial_delay": 0.02, "max_attempts": 2})
    receiver.script(Answer(500), Answer(500))
    tenant.send("webhook")
    (delivery,) = tenant.settle()
    assert counted(tenant) == {"failed": 1}
    assert tenant.get("stats").expect(200)["total"]["failure_rate"] == 1
    for _ in range(2):
        tenant.post(f"deliveries/{delivery['id']}/replay").expect(202)
        assert counted(tenant) == {}
        tenant.settle()
        assert sum(counted(tenant).values()) == 1
    total = tenant.get("stats").expect(200)["total"]
    assert total["failure_rate"] == 0 and 0 < total["most_sent_within_ms"] <= 60_000


def test_counts_follow_receipts(tenant):
    with twilio.TwilioSms() as vendor:
        phone = Phone(tenant, vendor)
        tenant.send("sms", [ADA])
        tenant.settle()
        assert counted(tenant) == {"sent": 1}
        phone.report("undelivered")
        assert counted(tenant).keys() <= {"failed", "bounced"}
        tenant.send("sms", [ADA | {"phone": "+14155552672"}])
        tenant.settle()
        phone.report("delivered")
        phone.report("delivered")
        assert counted(tenant)["delivered"] == 1


def test_counts_and_backlog_follow_what_is_skipped_cancelled_or_expired(tenant, new_tenant):
    config = tenant.config("email")
    tenant.post(f"channel-configs/{config['key']}/pause").expect(200)
    tenant.send("email", [{"phone": ADA["phone"]}])
    tenant.send("email", [ADA], send_at="2999-01-01T00:00Z")
    expiring = tenant.send("email", [ADA], ttl=3600)
    work()
    backlog = tenant.get("stats").expect(200)["backlog"]
    assert backlog["count"] == 1 and 0 < backlog["oldest_seconds"] < 60
    Delivery.objects.filter(event=expiring).update(expires_at=timezone.now() - timedelta(hours=1))
    tasks.sweep()
    tenant.post("deliveries/cancel", {"channel": "email"}).expect(200)
    assert counted(tenant) == {"skipped": 1, "failed": 1, "cancelled": 1}
    assert tenant.get("stats").expect(200)["backlog"]["oldest_seconds"] is None
    assert tenant.get("stats?channel=sms").expect(200)["series"] == []
    other = new_tenant()
    assert counted(other) == {}
    assert other.get("/api/v1/tenants/acme/stats").status == 404


def test_a_fold_merges_rows_of_the_same_kind(tenant):
    for _ in range(3):
        tenant.send("email", [{"phone": ADA["phone"]}])
        work_until(lambda: not tenant.list("events?status=received"))
    assert counted(tenant) == {"skipped": 3}
    assert Rollup.objects.count() == Rollup.objects.values("hour").distinct().count()


@pytest.mark.parametrize(
    "query", ["since=2001-01-01T00:00Z", "since=2999-01-01T00:00Z", "interval=week", "chanel=sms"]
)
def test_a_bad_query_is_refused(tenant, query):
    assert tenant.get(f"stats?{query}").status in (400, 422)


def test_a_process_is_alive_until_it_stops_or_misses_its_heartbeats(transactional_db):
    with heartbeat.sending_heartbeats(heartbeat.WORKER, ["route"]):
        wait_until(lambda: heartbeat.liveness().workers)
        assert (heartbeat.liveness().queues, heartbeat.liveness().beats) == ({"route"}, 0)
        Heartbeat.objects.update(seen_at=timezone.now() - timedelta(minutes=1))
        assert heartbeat.liveness().workers == 0 and heartbeat.liveness().worker_seen_at
    wait_until(lambda: not Heartbeat.objects.exists())
