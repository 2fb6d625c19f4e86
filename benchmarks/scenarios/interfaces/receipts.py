"""Vendors' callbacks, from the first to the last delivery's change of status."""

import json
from base64 import b64encode
from collections.abc import Iterator
from functools import partial
from typing import Any
from urllib.parse import urlencode, urlsplit

from benchmarks.bench import Bench
from benchmarks.report import Row
from benchmarks.scenarios.interfaces import timing
from benchmarks.systems import Tidings
from benchmarks.traffic import event, port_of
from benchmarks.wire import load
from tests.harness import TenantClient, wait_until

PERSON = {"phone": "+14155552671", "email": "ada@example.com"}
EVENTS_A_CALLBACK = 1000
SENT = """SELECT id, provider_id FROM notifications_delivery WHERE status = 'sent'
    AND tenant_id = (SELECT id FROM tenants_tenant WHERE slug = %s)"""


def sent_by(tidings: Tidings, fake: Any, count: int) -> tuple[TenantClient, str, list[Any]]:
    """A tenant that has sent this many, its callback URL, and each message's two ids."""
    with fake() as vendor:
        tenant = tidings.connect(vendor.channel, vendor.provider, vendor.settings())
        timing.in_batches(tenant, [event(n, to=[PERSON]) for n in range(count)])
        wait_until(lambda: vendor.accepted == count, 120)
        tidings.settle()
    sent = tidings.sql(SENT, [tenant.slug])
    assert len(sent) == count
    tidings.catch_up()
    return tenant, tenant.get("channel-configs/main").expect(200)["callback_url"], sent


def reported(tenant: TenantClient, url: str, calls: list[Any], connections: int) -> float:
    port = port_of(tenant)
    requests = [load.encode_body(port, urlsplit(url).path, *call) for call in calls]
    started = load.post(port, requests, connections)
    return timing.until(started, lambda: timing.has_none(tenant, "deliveries?status=sent"))


def singly(tidings: Tidings, count: int) -> float:
    from tests.fakes.vendors.twilio import TwilioSms, signature

    tenant, url, sent = sent_by(tidings, TwilioSms, count)
    forms = [{"MessageSid": sid, "MessageStatus": "delivered"} for _, sid in sent]
    kind = {"Content-Type": "application/x-www-form-urlencoded"}
    calls = [
        (kind | {"X-Twilio-Signature": signature(url, form)}, urlencode(form).encode())
        for form in forms
    ]
    return reported(tenant, url, calls, timing.CONNECTIONS)


def batched(tidings: Tidings, count: int) -> float:
    from tests.fakes.vendors.sendgrid import CALLBACK_SECRET, SendGrid

    tenant, url, sent = sent_by(tidings, SendGrid, count)
    said = {"event": "delivered", "email": PERSON["email"], "timestamp": 1_800_000_000}
    events = [said | {"delivery_id": str(ours), "anymail_id": theirs} for ours, theirs in sent]
    login = b64encode(f"tidings:{CALLBACK_SECRET}".encode()).decode()
    headers = {"Authorization": f"Basic {login}", "Content-Type": "application/json"}
    calls = [
        (headers, json.dumps(events[start : start + EVENTS_A_CALLBACK]).encode())
        for start in range(0, count, EVENTS_A_CALLBACK)
    ]
    return reported(tenant, url, calls, 4)


def rows(bench: Bench, tidings: Tidings) -> Iterator[Row]:
    yield timing.rate_row(bench, "Receipts, one a callback", partial(singly, tidings))
    yield timing.rate_row(bench, "Receipts, 1,000 a callback", partial(batched, tidings))
