"""Vendors' callbacks, timed from the first to the last delivery's change of status."""

import json
from base64 import b64encode
from collections.abc import Iterator
from functools import partial
from typing import Any
from urllib.parse import urlencode, urlsplit

from benchmarks.context import Context
from benchmarks.network import load
from benchmarks.report import Row
from benchmarks.scenarios.interfaces import timing
from benchmarks.systems import Tidings
from benchmarks.traffic import make_event, port_of
from tests.harness import TenantClient, wait_until

PERSON = {"phone": "+14155552671", "email": "ada@example.com"}
CALLBACK_BATCH_SIZE = 1000
SENT_IDS_SQL = """SELECT id, provider_id FROM notifications_delivery WHERE status = 'sent'
    AND tenant_id = (SELECT id FROM tenants_tenant WHERE slug = %s)"""


def send_through_fake(
    tidings: Tidings, fake: Any, count: int
) -> tuple[TenantClient, str, list[Any]]:
    """Send `count` messages. Return the tenant, its callback URL, and each message's two ids."""
    with fake() as vendor:
        tenant = tidings.connect(vendor.channel, vendor.provider, vendor.settings())
        timing.post_in_batches(tenant, [make_event(n, to=[PERSON]) for n in range(count)])
        wait_until(lambda: vendor.accepted == count, 120)
        tidings.wait_until_recorded()
    sent = tidings.sql(SENT_IDS_SQL, [tenant.slug])
    assert len(sent) == count
    tidings.wait_until_idle()
    return tenant, tenant.get("channel-configs/main").expect(200)["callback_url"], sent


def time_callbacks(tenant: TenantClient, url: str, calls: list[Any], connections: int) -> float:
    port = port_of(tenant)
    requests = [load.encode_body(port, urlsplit(url).path, *call) for call in calls]
    started = load.post(port, requests, connections)
    return timing.seconds_until(started, lambda: timing.are_empty(tenant, "deliveries?status=sent"))


def time_single_receipts(tidings: Tidings, count: int) -> float:
    from tests.fakes.vendors.twilio import TwilioSms, signature

    tenant, url, sent = send_through_fake(tidings, TwilioSms, count)
    forms = [{"MessageSid": sid, "MessageStatus": "delivered"} for _, sid in sent]
    content_type = {"Content-Type": "application/x-www-form-urlencoded"}
    calls = [
        (content_type | {"X-Twilio-Signature": signature(url, form)}, urlencode(form).encode())
        for form in forms
    ]
    return time_callbacks(tenant, url, calls, timing.CONNECTIONS)


def time_batched_receipts(tidings: Tidings, count: int) -> float:
    from tests.fakes.vendors.sendgrid import CALLBACK_SECRET, SendGrid

    tenant, url, sent = send_through_fake(tidings, SendGrid, count)
    receipt = {"event": "delivered", "email": PERSON["email"], "timestamp": 1_800_000_000}
    events = [receipt | {"delivery_id": str(ours), "anymail_id": theirs} for ours, theirs in sent]
    login = b64encode(f"tidings:{CALLBACK_SECRET}".encode()).decode()
    headers = {"Authorization": f"Basic {login}", "Content-Type": "application/json"}
    calls = [
        (headers, json.dumps(events[start : start + CALLBACK_BATCH_SIZE]).encode())
        for start in range(0, count, CALLBACK_BATCH_SIZE)
    ]
    return time_callbacks(tenant, url, calls, 4)


def rows(bench: Context, tidings: Tidings) -> Iterator[Row]:
    yield timing.rate_row(bench, "Receipts, one a callback", partial(time_single_receipts, tidings))
    yield timing.rate_row(
        bench, "Receipts, 1,000 a callback", partial(time_batched_receipts, tidings)
    )
