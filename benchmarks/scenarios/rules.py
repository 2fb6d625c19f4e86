"""Throughput with 100 rules a tenant."""

from collections.abc import Iterator

from benchmarks.bench import Bench
from benchmarks.compare import against_normal, webhooks
from benchmarks.report import Row
from benchmarks.systems import Tidings

# None of these applies, so both sides send the same webhooks.
IDLE_RULES = [
    *({"event_type": f"invoice.kind{n}"} for n in range(60)),
    *({"event_type": f"area{n}.*"} for n in range(30)),
    *({"event_type": "order.*", "condition": f"data.total > {1000 + n}"} for n in range(9)),
]
NOTE = "60 name other types, 30 are other patterns, 9 match with a false condition, 1 applies."


def run(bench: Bench) -> Iterator[Row]:
    if not bench.with_tidings:
        return
    with Tidings(bench.postgres) as tidings, webhooks(tidings) as one, webhooks(tidings) as many:
        for number, rule in enumerate(IDLE_RULES):
            body = {"key": f"rule-{number}", "steps": [{"channel": "webhook"}], **rule}
            many.tenants[0].post("rules", body).expect(201)
        yield against_normal(bench, "100 rules", many.warm_up().rate, one.rate, NOTE)
