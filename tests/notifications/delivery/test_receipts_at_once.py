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

    def report(self, said, secret=sendgrid.CALLBACK_SECRET):
        """Takes pairs of a delivery and what became of it."""
        login = b64encode(f"tidings:{secret}".encode()).decode()
        events = [
            {"event": what, "email": row["address"], "delivery_id": row["id"]} for row, what in said
        ]
        headers = {"Authorization": f"Basic {login}"}
        return self.tenant.call_back(self.config, data=events, headers=headers).status


def counted():
    sums = Rollup.objects.values_list("status").annotate(Sum("count")).order_by()
    return {status: count for status, count in sums if count}


@pytest.mark.parametrize("shared", [True, False], ids=["in groups", "each alone"])
def test_receipts_that_race_are_each_kept_and_counted_once(tenant, monkeypatch, shared):
    if not shared:
        # As if each callback had met another web process.
        monkeypatch.setattr(receipts, "MOST_TOGETHER", 0)
    mailing = Mailing(tenant, 20)
    bounced = mailing.sent[:5]
    said = [(row, what) for row in mailing.sent for what in ("deferred", "delivered")]
    said += [(row, "bounce") for row in bounced]
    said += [({"id": str(uuid4()), "address": "a@example.com"}, "delivered") for _ in range(10)]

    def report_all(seed):
        shuffled = random.Random(seed).sample(said, len(said))
        statuses = {mailing.report(shuffled[at : at + 5]) for at in range(0, len(said), 5)}
        connection.close()
        return statuses

    with ThreadPoolExecutor(6) as threads:
        assert list(threads.map(report_all, range(6))) == [{200}] * 6

    expected = {"delivered": 15, "bounced": 5}
    assert Counter(row["status"] for row in tenant.deliveries()) == counted() == expected
    assert Receipt.objects.count() == len(said)
    suppressed = {row["address"] for row in tenant.list("suppressions")}
    assert suppressed == {row["address"] for row in bounced}


def test_one_callback_may_change_a_delivery_twice_and_announces_both(tenant, receiver, monkeypatch):
    monkeypatch.setattr(receipts, "BATCH", 25)
    mailing = Mailing(tenant, 30)
    tenant.webhook(receiver, status_events=["delivery.delivered", "delivery.bounced"])
    said = [(row, what) for row in mailing.sent for what in ("delivered", "bounce")]

    assert [mailing.report(said), mailing.report(said)] == [200, 200]

    assert counted() == {"bounced": 30}
    tenant.settle()
    told = Counter(request.json()["type"] for request in receiver.requests)
    assert told == {"delivery.delivered": 30, "delivery.bounced": 30}


def test_after_an_hour_a_stray_is_dropped_but_a_deliverys_own_receipt_waits(tenant):
    mailing = Mailing(tenant, 1)
    (own,), stray = mailing.sent, {"id": str(uuid4()), "address": "a@example.com"}
    Delivery.objects.update(status="sending")
    mailing.report([(own, "delivered"), (stray, "delivered")])

    Receipt.objects.update(created_at=timezone.now() - timedelta(hours=2), due_at=timezone.now())
    tasks.tick()

    assert [str(row.named_id) for row in Receipt.objects.exclude(due_at=None)] == [own["id"]]
    assert Receipt.objects.count() == 1


def test_a_changed_callback_secret_applies_to_the_next_call(tenant):
    mailing, secret = Mailing(tenant, 1), "another-callback-secret"
    said, path = [(mailing.sent[0], "delivered")], f"channel-configs/{mailing.config['key']}"
    assert mailing.report(said) == 200

    tenant.patch(path, {"settings": {"callback_secret": secret}}).expect(200)

    assert (mailing.report(said), mailing.report(said, secret)) == (401, 200)
