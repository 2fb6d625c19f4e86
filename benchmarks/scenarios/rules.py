"""Throughput with 100 rules a tenant."""

from collections.abc import Iterator

from benchmarks.compare import compare_with_normal, webhook_traffic
from benchmarks.context import Context
from benchmarks.report import Row
from benchmarks.systems import Tidings

# None of these applies, so both sides send the same webhooks.
UNMATCHED_RULES = [
    *({"event_type": f"invoice.kind{n}"} for n in range(60)),
    *({"event_type": f"area{n}.*"} for n in range(30)),
    *({"event_type": "order.*", "condition": f"data.total > {1000 + n}"} for n in range(9)),
]
NOTE = "60 name other types, 30 are other patterns, 9 match with a false condition, 1 applies."


def run(bench: Context) -> Iterator[Row]:
    if not bench.with_tidings:
        return
    with (
        Tidings(bench.postgres) as tidings,
        webhook_traffic(tidings) as one,
        webhook_traffic(tidings) as many,
    ):
        for number, rule in enumerate(UNMATCHED_RULES):
            body = {"key": f"rule-{number}", "steps": [{"channel": "webhook"}], **rule}
            many.tenants[0].post("rules", body).expect(201)
        yield compare_with_normal(bench, "100 rules", many.warm_up().rate, one.rate, NOTE)
