"""Reading and marking one inbox of 1,000,000 notifications, against one of 100,000."""

import time
from collections.abc import Iterator
from functools import partial
from statistics import median

from benchmarks.context import Context
from benchmarks.report import Figure, Row, Target
from benchmarks.seed_data import NEW_ID_SQL
from benchmarks.systems import Tidings
from tests.harness import TenantClient, wait_until

INBOX = "recipients/ada/inbox"
REQUESTS = 30
READS = {
    "First page": "",
    "Unread count": "/unread-count",
    "Unread only": "?read=false",
    "A rare category": "?category=rare",
    "Archived, of which there are none": "?archived=true",
    "A page from the middle": "?cursor={middle}",
}
# The oldest half is unread and the oldest hundred are rare, so that a scan would find them last.
COPY_CHANGES_SQL = {
    "event": "'id', made",
    "delivery": "'id', made, 'event_id', made, 'notification_id', made",
    "notification": """'id', made, 'event_id', made, 'inbox_delivery_id', made, 'arrival', n,
        'inbox_state', CASE WHEN n <= %(count)s / 2 THEN 'unread' ELSE 'read' END,
        'category', CASE WHEN n <= 100 THEN 'rare' ELSE 'common' END""",
}


def fill(tidings: Tidings, count: int) -> TenantClient:
    """Fill one inbox with copies of a message that was really delivered to it."""
    tenant = tidings.new_tenant()
    content = {"subject": "Order 1042 has shipped", "text": "It should reach you on Tuesday."}
    tenant.post("send", {"channel": "in_app", "to": [{"id": "ada"}], "content": content})
    wait_until(lambda: tenant.list("deliveries?status=delivered"))
    for model, changes in COPY_CHANGES_SQL.items():
        table = f"notifications_{model}"
        statement = f"""INSERT INTO {table} SELECT copied.*
            FROM {table} original, generate_series(2, %(count)s::int) n,
            LATERAL (SELECT now() - (%(count)s - n) * interval '0.1 s') m (moment),
            LATERAL (SELECT {NEW_ID_SQL} OFFSET 0) i (made),
            jsonb_populate_record(original, jsonb_build_object({changes})) copied"""
        tidings.sql(statement, {"count": count})
    tidings.sql("UPDATE notifications_feed SET head = %s", [count])
    tidings.sql("UPDATE notifications_inbox SET unread_count = %s", [count // 2])
    tidings.sql("VACUUM ANALYZE")
    tidings.sql("CHECKPOINT")
    return tenant


def latency_ms(tenant: TenantClient, method: str, paths: list[str], body: object = None) -> float:
    times = []
    for path in paths * (REQUESTS // len(paths)):
        started = time.perf_counter()
        tenant.request(method, INBOX + path, body).expect(200)
        times.append((time.perf_counter() - started) * 1000)
    return median(times)


def measures(tenant: TenantClient, count: int) -> Iterator[partial[float]]:
    for query in READS.values():
        yield partial(latency_ms, tenant, "GET", [query.format(middle=count // 2)])
    ids = [item["id"] for item in tenant.get(f"{INBOX}?limit=1").expect(200)["results"]]
    yield partial(latency_ms, tenant, "POST", ["/unread", "/read"], {"ids": ids})


def run(bench: Context) -> Iterator[Row]:
    if not bench.with_tidings:
        return
    many, few = bench.scaled(1_000_000), bench.scaled(100_000)
    with Tidings(bench.postgres) as large, Tidings(bench.postgres) as small:
        sides = measures(fill(large, many), many), measures(fill(small, few), few)
        for name, *pair in zip([*READS, "Marking one"], *sides, strict=True):
            in_large, in_small = bench.interleave(*pair)
            yield Row(
                name,
                Figure(f"{many:,} in the inbox", in_large, "ms"),
                Target("at most", 2),
                Figure(f"{few:,} in the inbox", in_small, "ms"),
            )
