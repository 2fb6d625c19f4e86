"""The longest waits of a quiet tenant, and of a code that is urgent by its rule, during floods."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor

from benchmarks.compare import webhook_traffic
from benchmarks.context import Context
from benchmarks.network import load
from benchmarks.report import Figure, Row, Target
from benchmarks.seed_data import NEW_IDS, copy_row
from benchmarks.systems import Tidings
from benchmarks.traffic import Traffic, encode, make_event, port_of
from tests.harness import wait_until

BACKLOG = 500_000
CLIENTS, BATCHES, BATCH_SIZE = 64, 128, 1000
LARGE_EVENTS, RECIPIENTS, STEPS, RULES = 3, 1000, 20, 5
PROBES, GAP_SECONDS = 50, 0.1

# Prepares a flood, and returns the function that posts it.
Flood = Callable[[Tidings, Context], Callable[[], object]]


def batches(tidings: Tidings, bench: Context) -> Callable[[], object]:
    noisy = tidings.connect("webhook", "capture", {})
    request = encode(noisy, "events/batch", {"events": [make_event(0)] * BATCH_SIZE})
    return lambda: load.post(port_of(noisy), [request] * bench.scaled(BATCHES), CLIENTS)


def large_events(tidings: Tidings, bench: Context) -> Callable[[], object]:
    noisy = tidings.connect("email", "capture", {})
    noisy.request("DELETE", "rules/main").expect(204)
    for key in range(RULES):
        noisy.post("rules", {"key": f"r{key}", "steps": [{"channel": "email"}] * STEPS}).expect(201)
    to = [{"email": f"u{n}@example.com"} for n in range(bench.scaled(RECIPIENTS))]
    request = encode(noisy, "events", make_event(0, to=to))
    return lambda: load.post(port_of(noisy), [request] * LARGE_EVENTS, 1)


def longest_waits_ms(traffic: Traffic, count: int, event_type: str) -> tuple[float, float]:
    """Post events one by one. Return the longest wait for a response, and for an arrival."""
    numbers, posted, responses = traffic.tracker.reserve(count), [], []
    for number in numbers:
        time.sleep(GAP_SECONDS)
        posted.append(time.monotonic())
        traffic.tenants[0].post("events", make_event(number, type=event_type)).expect(202)
        responses.append(time.monotonic() - posted[-1])
    wait_until(lambda: not traffic.tracker.outstanding, 300, what="the probes")
    arrivals = [traffic.tracker.arrivals[n] - at for n, at in zip(numbers, posted, strict=True)]
    return max(responses) * 1000, max(arrivals) * 1000


def beside(flood: Flood, bench: Context) -> tuple[float, float]:
    with (
        Tidings(bench.postgres) as tidings,
        webhook_traffic(tidings) as quiet,
        ThreadPoolExecutor(1) as pool,
    ):
        posting = pool.submit(flood(tidings, bench))
        waits = longest_waits_ms(quiet, PROBES, "probe")
        posting.result()
        # The rest of the flood need not be sent.
        tidings.sql("UPDATE tenants_tenant SET suspended = true")
        return waits


def urgent_by_rule(bench: Context) -> float:
    with Tidings(bench.postgres) as tidings, webhook_traffic(tidings) as traffic:
        tenant = traffic.tenants[0]
        tenant.request("PATCH", "rules/main", {"event_type": "code", "priority": "urgent"}).expect(
            200
        )
        orders = {"key": "orders", "event_type": "order.*", "steps": [{"channel": "in_app"}]}
        tenant.post("rules", orders).expect(201)
        order = tenant.post("events", make_event(0, to=[{"id": "ada"}])).expect(202)["id"]
        values, moment = NEW_IDS | {"status": "'received'"}, "now() - interval '1 hour'"
        backlog = range(bench.scaled(BACKLOG))
        copy_row(tidings, "event", backlog, moment, values, f"WHERE id = '{order}'")
        wait = longest_waits_ms(traffic, PROBES // 2, "code")[1]
        tidings.sql("UPDATE tenants_tenant SET suspended = true")
        return wait


def run(bench: Context) -> Iterator[Row]:
    if not bench.with_tidings:
        return
    for name, flood in (f"batches from {CLIENTS} clients", batches), ("large events", large_events):
        responses, arrivals = zip(*(beside(flood, bench) for _ in range(bench.runs)), strict=True)
        for what, samples, limit in ("request", responses, 300), ("message", arrivals, 1000):
            figure = Figure(f"The longest of {PROBES}", list(samples), "ms")
            yield Row(f"A quiet tenant's {what}, beside {name}", figure, Target("under", limit))
    waits = [urgent_by_rule(bench) for _ in range(bench.runs)]
    name = f"Urgent by its rule, behind {bench.scaled(BACKLOG):,} unrouted events"
    yield Row(name, Figure(f"The longest of {PROBES // 2}", waits, "ms"), Target("under", 1000))
