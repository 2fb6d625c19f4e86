"""The two comparisons that most scenarios make: with the baseline, and with normal conditions."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

from benchmarks.context import Context
from benchmarks.network.receivers import WebhookReceiver
from benchmarks.report import Figure, Row, Target
from benchmarks.systems import FAST_RECEIVER_TUNING, Baseline, System, Tidings, Tuning
from benchmarks.traffic import BATCH_SIZE, Traffic

RATE_UNIT = "a second"
# How many webhooks a run of Tidings sends, unless its scenario gives a count.
DEFAULT_WEBHOOK_COUNT = 10_000


@contextmanager
def webhook_traffic(
    system: System,
    batch: int = BATCH_SIZE,
    latency: float = 0,
    tenants: int = 1,
    own_hosts: bool = False,
) -> Iterator[Traffic]:
    """Yield warmed-up traffic from new tenants of a running system to a new receiver.

    With `own_hosts`, each tenant sends to a host of its own.
    """
    with WebhookReceiver(latency) as receiver:
        urls = [receiver.new_url() if own_hosts else receiver.url for _ in range(tenants)]
        senders = [system.new_webhook_tenant(url) for url in urls]
        yield Traffic(senders, receiver.tracker, batch, system.wait_until_idle).warm_up()
        system.wait_until_recorded()


@contextmanager
def traffic_for_both_systems(
    bench: Context,
    batch: int,
    latency: float = 0,
    tuning: Tuning = FAST_RECEIVER_TUNING,
    **webhook: Any,
) -> Iterator[tuple[Traffic | None, Traffic | None]]:
    """Yield traffic through Tidings and through the baseline; None for one that is left out."""
    with ExitStack() as stack:

        def start_traffic(system: System) -> Traffic:
            return stack.enter_context(webhook_traffic(stack.enter_context(system), batch, latency))

        yield (
            start_traffic(Tidings(bench.postgres, **webhook)) if bench.with_tidings else None,
            start_traffic(Baseline(bench.postgres, tuning)) if bench.with_peer else None,
        )


def compare_with_baseline(
    bench: Context,
    name: str,
    min_ratio: float,
    *,
    counts: tuple[int, int],
    batch: int,
    latency: float = 0,
    tuning: Tuning = FAST_RECEIVER_TUNING,
    **webhook: Any,
) -> Row:
    """Compare rates. `counts` are the webhooks in a run of Tidings and of the baseline."""
    our_count, their_count = map(bench.scaled, counts)
    with traffic_for_both_systems(bench, batch, latency, tuning, **webhook) as (tidings, baseline):
        ours, theirs = bench.interleave(
            partial(tidings.rate, our_count) if tidings else None,
            partial(baseline.rate, their_count) if baseline else None,
        )
    config = "".join(f" Tidings' config has {key} = {value:,}." for key, value in webhook.items())
    return Row(
        name,
        Figure(f"Tidings, {our_count:,} webhooks", ours, RATE_UNIT),
        Target("at least", min_ratio),
        Figure(f"baseline, {their_count:,} webhooks", theirs, RATE_UNIT),
        note=f"Baseline: {tuning}.{config}",
    )


def compare_with_normal(
    bench: Context,
    name: str,
    loaded: Callable[[int], float],
    normal: Callable[[int], float],
    note: str,
    count: int = DEFAULT_WEBHOOK_COUNT,
) -> Row:
    """Compare two of Tidings' own rates; each function sends `count` webhooks and returns one."""
    count = bench.scaled(count)
    usual, changed = bench.interleave(partial(normal, count), partial(loaded, count))
    return Row(
        name,
        Figure(f"under load, {count:,} webhooks", changed, RATE_UNIT),
        Target("at least", 0.8),
        Figure("normal", usual, RATE_UNIT),
        note=note,
    )
