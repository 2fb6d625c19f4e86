"""Throughput while another tenant's endpoint hangs on 10,000 deliveries."""

import time
from collections.abc import Iterator

from benchmarks.compare import compare_with_normal, webhook_traffic
from benchmarks.context import Context
from benchmarks.network.receivers import WebhookReceiver
from benchmarks.report import Row
from benchmarks.systems import Tidings
from benchmarks.traffic import SETTLE_SECONDS, Traffic
from tests.harness import wait_until

UNROUTED = "SELECT 1 FROM notifications_event WHERE status = 'received' LIMIT 1"


def run(bench: Context) -> Iterator[Row]:
    if not bench.with_tidings:
        return
    stuck = bench.scaled(10_000)
    with Tidings(bench.postgres) as tidings, webhook_traffic(tidings) as traffic:

        def rate_while_hanging(count: int) -> float:
            # A new endpoint each run, so that its circuit breaker has not opened yet.
            with WebhookReceiver(latency=None) as hanging:
                tenant = tidings.new_webhook_tenant(hanging.url)
                Traffic([tenant], hanging.tracker).post(hanging.tracker.reserve(stuck))
                wait_until(lambda: hanging.connections and not tidings.sql(UNROUTED), interval=0.2)
                rate = traffic.rate(count)
                tenant.post("channel-configs/main/pause").expect(200)
            time.sleep(SETTLE_SECONDS)
            return rate

        note = "Timed once the other tenant's events are routed and its sends hang."
        name = f"Beside {stuck:,} hanging deliveries"
        yield compare_with_normal(bench, name, rate_while_hanging, traffic.rate, note)
