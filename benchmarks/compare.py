"""The two comparisons that most scenarios make: with the baseline, and with normal conditions."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

from benchmarks.bench import Bench
from benchmarks.report import Figure, Row, Target
from benchmarks.systems import FAST_RECEIVER, Baseline, System, Tidings, Tuning
from benchmarks.traffic import BATCH, Traffic
from benchmarks.wire.receivers import WebhookReceiver

RATE = "a second"
# How many webhooks a run of Tidings sends, unless its scenario says otherwise.
NORMAL = 10_000


@contextmanager
def webhooks(
    system: System, batch: int = BATCH, latency: float = 0, tenants: int = 1, apart: bool = False
) -> Iterator[Traffic]:
    """Warmed-up traffic from new tenants of a running system to a new receiver.

    With `apart`, each tenant sends to a host of its own.
    """
    with WebhookReceiver(latency) as receiver:
        urls = [receiver.another_url() if apart else receiver.url for _ in range(tenants)]
        senders = [system.forward_to(url) for url in urls]
        yield Traffic(senders, receiver.ledger, batch, system.catch_up).warm_up()
        system.settle()


@contextmanager
def both_sides(
    bench: Bench,
    batch: int,
    latency: float = 0,
    tuning: Tuning = FAST_RECEIVER,
    **webhook: Any,
) -> Iterator[tuple[Traffic | None, Traffic | None]]:
    """Traffic through Tidings and through the baseline; None for a side that is left out."""
    with ExitStack() as stack:

        def through(system: System) -> Traffic:
            return stack.enter_context(webhooks(stack.enter_context(system), batch, latency))

        yield (
            through(Tidings(bench.postgres, **webhook)) if bench.with_tidings else None,
            through(Baseline(bench.postgres, tuning)) if bench.with_peer else None,
        )


def against_baseline(
    bench: Bench,
    name: str,
    times: float,
    *,
    counts: tuple[int, int],
    batch: int,
    latency: float = 0,
    tuning: Tuning = FAST_RECEIVER,
    **webhook: Any,
) -> Row:
    """Compare rates. `counts` are the webhooks in a run of Tidings and of the baseline."""
    our_count, their_count = map(bench.size, counts)
    with both_sides(bench, batch, latency, tuning, **webhook) as (tidings, baseline):
        ours, theirs = bench.in_turns(
            partial(tidings.rate, our_count) if tidings else None,
            partial(baseline.rate, their_count) if baseline else None,
        )
    config = "".join(f" Tidings' config has {key} = {value:,}." for key, value in webhook.items())
    return Row(
        name,
        Figure(f"Tidings, {our_count:,} webhooks", ours, RATE),
        Target("at least", times),
        Figure(f"baseline, {their_count:,} webhooks", theirs, RATE),
        note=f"Baseline: {tuning}.{config}",
    )


def against_normal(
    bench: Bench,
    name: str,
    burdened: Callable[[int], float],
    normal: Callable[[int], float],
    note: str,
    count: int = NORMAL,
) -> Row:
    """Compare two of Tidings' own rates; each function sends `count` webhooks and returns one."""
    count = bench.size(count)
    usual, changed = bench.in_turns(partial(normal, count), partial(burdened, count))
    return Row(
        name,
        Figure(f"burdened, {count:,} webhooks", changed, RATE),
        Target("at least", 0.8),
        Figure("normal", usual, RATE),
        note=note,
    )
