"""Throughput while another tenant's endpoint hangs on 10,000 deliveries."""

import time
from collections.abc import Iterator

from benchmarks.bench import Bench
from benchmarks.compare import against_normal, webhooks
from benchmarks.report import Row
from benchmarks.systems import Tidings
from benchmarks.traffic import SETTLE_SECONDS, Traffic
from benchmarks.wire.receivers import WebhookReceiver
from tests.harness import wait_until

UNROUTED = "SELECT 1 FROM notifications_event WHERE status = 'received' LIMIT 1"


def run(bench: Bench) -> Iterator[Row]:
    if not bench.with_tidings:
        return
    stuck = bench.size(10_000)
    with Tidings(bench.postgres) as tidings, webhooks(tidings) as traffic:

        def beside_a_hang(count: int) -> float:
            # A new endpoint each run, so that its sends are hanging and not yet rested.
            with WebhookReceiver(latency=None) as hanging:
                tenant = tidings.forward_to(hanging.url)
                Traffic([tenant], hanging.ledger).post(hanging.ledger.issue(stuck))
                wait_until(lambda: hanging.connections and not tidings.sql(UNROUTED), interval=0.2)
                rate = traffic.rate(count)
                tenant.post("channel-configs/main/pause").expect(200)
            time.sleep(SETTLE_SECONDS)
            return rate

        note = "Timed once the other tenant's events are routed and its sends hang."
        name = f"Beside {stuck:,} hanging deliveries"
        yield against_normal(bench, name, beside_a_hang, traffic.rate, note)
