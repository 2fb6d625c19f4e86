"""Ordinary requests and chores, for a tenant with a short history and one with a long one."""

import json
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count as counting
from statistics import median
from typing import Any

from benchmarks.bench import Bench
from benchmarks.report import Figure, Row, Target
from benchmarks.scenarios.interfaces import timing
from benchmarks.systems import Tidings
from benchmarks.traffic import event
from tests.harness import TenantClient, wait_until

TEMPLATE = {"subject": "Order {{ data.number }}", "text": "Order {{ data.number }} has shipped."}
ADA = {"id": "ada", "email": "ada@example.com"}
REPEATS = 15
OWN = "tenant_id = (SELECT id FROM tenants_tenant WHERE slug = %s)"
# Beat would come within a minute; the wait for it is not what is timed.
PRUNE = """
import time
from notifications.console.data import retention
from tenants.models import Tenant
Tenant.objects.filter(slug={slug!r}).update(retention_days=30)
started = time.monotonic()
retention.prune()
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
    "Preview an event": lambda t: t.post("events/preview", event(1, to=["ada"])),
    "Stats": lambda t: t.get("stats"),
}


def with_history(tidings: Tidings, count: int) -> TenantClient:
    """All of it is Ada's."""
    tenant = tidings.connect("email", "capture", {}, TEMPLATE)
    timing.in_batches(tenant, [event(n, to=[ADA]) for n in range(count)])
    wait_until(lambda: timing.is_settled(tenant), 120, interval=0.1)
    tidings.catch_up()
    return tenant


def milliseconds(request: Callable[[TenantClient], Any], tenant: TenantClient) -> float:
    def ask() -> None:
        reply = request(tenant)
        assert reply.status in (200, 201), reply.body

    return median(timing.timed(ask) for _ in range(REPEATS)) * 1000


def request_rows(bench: Bench, tenants: dict[int, TenantClient]) -> Iterator[Row]:
    for name, request in REQUESTS.items():
        taken = bench.in_turns(*(partial(milliseconds, request, t) for t in tenants.values()))
        small, large = (
            Figure(f"with {size:,} sent", runs, "ms")
            for size, runs in zip(tenants, taken, strict=True)
        )
        yield Row(name, large, Target("at most", 1.5), small)


def exported(tenant: TenantClient, count: int) -> float:
    started = time.monotonic()
    reply = tenant.get("recipients/ada/export")
    taken = time.monotonic() - started
    assert len(reply.expect(200)["deliveries"]) == count
    return taken


def erased(tidings: Tidings, count: int) -> float:
    tenant, started = with_history(tidings, count), time.monotonic()
    assert tenant.post("recipients/ada/erase").expect(200)["events_erased"] == count
    return time.monotonic() - started


def pruned(tidings: Tidings, tenant: TenantClient) -> float:
    for table, column in ("event", "created_at"), ("delivery", "ended_at"):
        aged = f"UPDATE notifications_{table} SET {column} = now() - interval '40 days'"
        tidings.sql(f"{aged} WHERE {OWN}", [tenant.slug])
    done = tidings.install.manage("shell", "-c", PRUNE.format(slug=tenant.slug), check=True)
    wait_until(lambda: timing.has_none(tenant, "events?status=routed"), 5)
    return float(done.stdout.split()[-1])


def applied(tidings: Tidings, count: int) -> float:
    """Half are templates and half rules. The command's start is part of the time."""
    keys = [f"k{n}" for n in range(count // 2)]
    steps = {key: [{"channel": "email", "template": key}] for key in keys}
    sections = {
        "templates": [{"key": key, "content": {"en": TEMPLATE}} for key in keys],
        "rules": [{"key": key, "event_type": key, "steps": steps[key]} for key in keys],
    }
    (file := tidings.install.directory / "config.yaml").write_text(json.dumps(sections))
    slug = tidings.new_tenant().slug
    return timing.timed(lambda: tidings.install.manage("apply_config", slug, str(file), check=True))


def rows(bench: Bench, tidings: Tidings) -> Iterator[Row]:
    sizes = bench.size(500), bench.size(5000)
    tenants = {size: with_history(tidings, size) for size in sizes}
    yield from request_rows(bench, tenants)
    taken = bench.in_turns(*(partial(exported, tenants[size], size) for size in sizes))
    yield timing.compared("Export of one person's messages", sizes, taken)
    # Once, as it uses the history up.
    yield timing.compared("Retention", sizes, [[pruned(tidings, tenants[n])] for n in sizes])
    yield timing.rate_row(bench, "Erasure of one person's messages", partial(erased, tidings))
    sizes = bench.size(40), bench.size(400)
    taken = bench.in_turns(*(partial(applied, tidings, size) for size in sizes))
    yield timing.compared("apply_config, items", sizes, taken)
