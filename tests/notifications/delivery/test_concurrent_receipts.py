"""Many receipts at the same moment: in one callback, and in many."""

import random
from base64 import b64encode
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from uuid import uuid4

import pytest
from django.db import connection
from django.db.models import Sum
from django.utils import timezone

from notifications import tasks
from notifications.delivery import receipts
from notifications.models import Delivery, Receipt, Rollup
from tests.fakes.vendors import sendgrid


class Mailing:
    def __init__(self, tenant, count):
        self.tenant = tenant
        with sendgrid.SendGrid() as vendor:
            self.config = tenant.config("email", "sendgrid", vendor.settings())
            tenant.send("email", [{"email": f"u{n}@example.com"} for n in range(count)])
            self.sent = tenant.settle()

    def report(self, reports, secret=sendgrid.CALLBACK_SECRET):
        """Post one callback for these (delivery, vendor event) pairs."""
        login = b64encode(f"tidings:{secret}".encode()).decode()
        events = [
            {"event": what, "email": row["address"], "delivery_id": row["id"]}
            for row, what in reports
        ]
        headers = {"Authorization": f"Basic {login}"}
        return self.tenant.call_back(self.config, data=events, headers=headers).status


def counted():
    sums = Rollup.objects.values_list("status").annotate(Sum("count")).order_by()
    return {status: count for status, count in sums if count}


@pytest.mark.parametrize("shared", [True, False], ids=["in groups", "each alone"])
def test_receipts_that_race_are_each_kept_and_counted_once(tenant, monkeypatch, shared):
    if not shared:
        # As if each callback had reached a different web process.
        monkeypatch.setattr(receipts, "MAX_GROUP_COMMIT_RECEIPTS", 0)
    mailing = Mailing(tenant, 20)
    bounced = mailing.sent[:5]
    reports = [(row, what) for row in mailing.sent for what in ("deferred", "delivered")]
    reports += [(row, "bounce") for row in bounced]
    reports += [({"id": str(uuid4()), "address": "a@example.com"}, "delivered") for _ in range(10)]

    def report_all(seed):
        shuffled = random.Random(seed).sample(reports, len(reports))
        statuses = {mailing.report(shuffled[at : at + 5]) for at in range(0, len(reports), 5)}
        connection.close()
        return statuses

    with ThreadPoolExecutor(6) as threads:
        assert list(threads.map(report_all, range(6))) == [{200}] * 6

    expected = {"delivered": 15, "bounced": 5}
    assert Counter(row["status"] for row in tenant.deliveries()) == counted() == expected
    assert Receipt.objects.count() == len(reports)
    suppressed = {row["address"] for row in tenant.list("suppressions")}
    assert suppressed == {row["address"] for row in bounced}


def test_one_callback_may_change_a_delivery_twice_and_sends_both_status_webhooks(
    tenant, receiver, monkeypatch
):
    monkeypatch.setattr(receipts, "BATCH_SIZE", 25)
    mailing = Mailing(tenant, 30)
    tenant.webhook(receiver, status_events=["delivery.delivered", "delivery.bounced"])
    reports = [(row, what) for row in mailing.sent for what in ("delivered", "bounce")]

    assert [mailing.report(reports), mailing.report(reports)] == [200, 200]

    assert counted() == {"bounced": 30}
    tenant.settle()
    type_counts = Counter(request.json()["type"] for request in receiver.requests)
    assert type_counts == {"delivery.delivered": 30, "delivery.bounced": 30}


def test_after_an_hour_an_unmatched_receipt_is_dropped_but_a_matched_one_waits(tenant):
    mailing = Mailing(tenant, 1)
    (own,), unmatched = mailing.sent, {"id": str(uuid4()), "address": "a@example.com"}
    Delivery.objects.update(status="sending")
    mailing.report([(own, "delivered"), (unmatched, "delivered")])

    Receipt.objects.update(created_at=timezone.now() - timedelta(hours=2), due_at=timezone.now())
    tasks.tick()

    assert [str(row.named_id) for row in Receipt.objects.exclude(due_at=None)] == [own["id"]]
    assert Receipt.objects.count() == 1


def test_a_changed_callback_secret_applies_to_the_next_call(tenant):
    mailing, secret = Mailing(tenant, 1), "another-callback-secret"
    reports, path = [(mailing.sent[0], "delivered")], f"channel-configs/{mailing.config['key']}"
    assert mailing.report(reports) == 200

    tenant.patch(path, {"settings": {"callback_secret": secret}}).expect(200)

    assert (mailing.report(reports), mailing.report(reports, secret)) == (401, 200)
