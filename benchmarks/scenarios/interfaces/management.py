"""Everyday requests, export, erasure and retention, with a short history and a long one."""

import json
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count as counting
from statistics import median
from typing import Any

from benchmarks.context import Context
from benchmarks.report import Figure, Row, Target
from benchmarks.scenarios.interfaces import timing
from benchmarks.systems import Tidings
from benchmarks.traffic import make_event
from tests.harness import TenantClient, wait_until

TEMPLATE = {"subject": "Order {{ data.number }}", "text": "Order {{ data.number }} has shipped."}
ADA = {"id": "ada", "email": "ada@example.com"}
REPEATS = 15
TENANT_FILTER_SQL = "tenant_id = (SELECT id FROM tenants_tenant WHERE slug = %s)"
# Run directly, so that the time does not include up to a minute of waiting for beat.
PRUNE_SCRIPT = """
import time
from django.utils.module_loading import import_string
from tenants.models import Tenant
Tenant.objects.filter(slug={slug!r}).update(retention_days=30)
prune = import_string("notifications.privacy.retention.prune")
started = time.monotonic()
prune()
print(time.monotonic() - started)
"""

_numbers = counting()


def new_people(count: int) -> list[dict[str, str]]:
    return [ADA | {"id": f"new{next(_numbers)}"} for _ in range(count)]


REQUESTS: dict[str, Callable[[TenantClient], Any]] = {
    "Put a recipient": lambda t: t.request(
        "PUT", f"recipients/new{next(_numbers)}", {"email": ADA["email"]}
    ),
    "Add one to a topic": lambda t: t.post("topics/all/recipients", {"recipients": new_people(1)}),
    "Add 1,000 to a topic": lambda t: t.post(
        "topics/all/recipients", {"recipients": new_people(1000)}
    ),
    "List 50 recipients": lambda t: t.get("recipients?limit=50"),
    "List 50 events": lambda t: t.get("events?limit=50"),
    "List 50 deliveries": lambda t: t.get("deliveries?limit=50"),
    "List 500 deliveries": lambda t: t.get("deliveries?limit=500"),
    "Preview an event": lambda t: t.post("events/preview", make_event(1, to=["ada"])),
    "Stats": lambda t: t.get("stats"),
}


def tenant_with_history(tidings: Tidings, count: int) -> TenantClient:
    """Create a tenant that has sent `count` emails, all to Ada."""
    tenant = tidings.connect("email", "capture", {}, TEMPLATE)
    timing.post_in_batches(tenant, [make_event(n, to=[ADA]) for n in range(count)])
    wait_until(lambda: timing.is_idle(tenant), 120, interval=0.1)
    tidings.wait_until_idle()
    return tenant


def latency_ms(request: Callable[[TenantClient], Any], tenant: TenantClient) -> float:
    def send() -> None:
        reply = request(tenant)
        assert reply.status in (200, 201), reply.body

    return median(timing.time_call(send) for _ in range(REPEATS)) * 1000


def request_rows(bench: Context, tenants: dict[int, TenantClient]) -> Iterator[Row]:
    for name, request in REQUESTS.items():
        times = bench.interleave(*(partial(latency_ms, request, t) for t in tenants.values()))
        small, large = (
            Figure(f"with {size:,} sent", runs, "ms")
            for size, runs in zip(tenants, times, strict=True)
        )
        yield Row(name, large, Target("at most", 1.5), small)


def time_export(tenant: TenantClient, count: int) -> float:
    started = time.monotonic()
    reply = tenant.get("recipients/ada/export")
    elapsed = time.monotonic() - started
    assert len(reply.expect(200)["deliveries"]) == count
    return elapsed


def time_erasure(tidings: Tidings, count: int) -> float:
    tenant, started = tenant_with_history(tidings, count), time.monotonic()
    assert tenant.post("recipients/ada/erase").expect(200)["events_erased"] == count
    return time.monotonic() - started


def time_retention(tidings: Tidings, tenant: TenantClient) -> float:
    for table, column in ("event", "created_at"), ("delivery", "ended_at"):
        aged = f"UPDATE notifications_{table} SET {column} = now() - interval '40 days'"
        tidings.sql(f"{aged} WHERE {TENANT_FILTER_SQL}", [tenant.slug])
    done = tidings.install.manage("shell", "-c", PRUNE_SCRIPT.format(slug=tenant.slug), check=True)
    wait_until(lambda: timing.are_empty(tenant, "events?status=routed"), 5)
    return float(done.stdout.split()[-1])


def time_apply_config(tidings: Tidings, count: int) -> float:
    """Apply `count` items, half templates and half rules. The time includes start-up."""
    keys = [f"k{n}" for n in range(count // 2)]
    steps = {key: [{"channel": "email", "template": key}] for key in keys}
    sections = {
        "templates": [{"key": key, "content": {"en": TEMPLATE}} for key in keys],
        "rules": [{"key": key, "event_type": key, "steps": steps[key]} for key in keys],
    }
    (file := tidings.install.directory / "config.yaml").write_text(json.dumps(sections))
    slug = tidings.new_tenant().slug
    return timing.time_call(
        lambda: tidings.install.manage("apply_config", slug, str(file), check=True)
    )


def rows(bench: Context, tidings: Tidings) -> Iterator[Row]:
    sizes = bench.scaled(500), bench.scaled(5000)
    tenants = {size: tenant_with_history(tidings, size) for size in sizes}
    yield from request_rows(bench, tenants)
    times = bench.interleave(*(partial(time_export, tenants[size], size) for size in sizes))
    yield timing.compare_sizes("Export of one person's messages", sizes, times)
    # Only once, because it deletes the history.
    yield timing.compare_sizes(
        "Retention", sizes, [[time_retention(tidings, tenants[n])] for n in sizes]
    )
    yield timing.rate_row(bench, "Erasure of one person's messages", partial(time_erasure, tidings))
    sizes = bench.scaled(40), bench.scaled(400)
    times = bench.interleave(*(partial(time_apply_config, tidings, size) for size in sizes))
    yield timing.compare_sizes("apply_config, items", sizes, times)
