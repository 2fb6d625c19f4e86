"""List and search at 1,000,000 notifications, compared with 100,000, and the cost of indexing."""

import time
from collections.abc import Iterator
from functools import partial
from statistics import median
from urllib.parse import urlencode

import psutil

from benchmarks.context import Context
from benchmarks.report import Figure, Row, Target
from benchmarks.seed_data import NEW_IDS, copy_row
from benchmarks.systems import Tidings
from tests.harness import TenantClient, wait_until

REQUESTS = 9
# Each is a list's filters or a search, and how many notifications its first page must hold.
QUERIES: dict[str, tuple[dict[str, str], int]] = {
    "List": ({}, 50),
    "List, common channel": ({"channel": "email"}, 50),
    "List, one recipient": ({"recipient": "user7"}, 10),
    "List, one value of data": ({"data.order": "5000077"}, 1),
    "List, rare status": ({"status": "bounced"}, 5),
    "List, common status": ({"status": "sent"}, 50),
    "List, rare status and common type": ({"status": "bounced", "type": "order.shipped"}, 5),
    "Search, common word": ({"q": "shipped"}, 50),
    "Search, one in a thousand": ({"q": "fragile"}, 50),
    "Search, common only long ago": ({"q": "pigeon"}, 50),
    "Search, order number": ({"q": "5000077"}, 1),
    "Search, email address": ({"q": "user7@example.com"}, 10),
    "Search, common phrase": ({"q": '"on its way"'}, 50),
    "Search, absent phrase of common words": ({"q": '"way its on"'}, 0),
    "Search, absent word": ({"q": "zebra"}, 0),
}
CONTENT_SQL = """json_build_object('subject', 'Order ' || 5000000 + n || ' has shipped', 'text',
    'Hello, your ' || CASE WHEN n % 1000 = 0 THEN 'fragile ' ELSE '' END || 'order ' || 5000000 + n
    || ' is on its way by ' || CASE WHEN n < {count} / 2 THEN 'pigeon' ELSE 'van' END
    || '. Follow it at https://shop.example.com/orders/' || 5000000 + n
    || ' or reply to this message if you have any questions. Thank you for shopping with us.')"""
QUEUE_FOR_INDEXING_SQL = """
    INSERT INTO notifications_searchnote (tenant_id, ids, size, if_missing, due_at)
    SELECT tenant_id, string_agg(id::text, ' '), count(*), false, min(created_at)
    FROM (SELECT *, row_number() OVER (ORDER BY id) AS n FROM notifications_notification) numbered
    GROUP BY tenant_id, n / 250
"""


def fill(tidings: Tidings, count: int) -> TenantClient:
    """Copy an email that was really sent: ten for each recipient, each with its own order."""
    tenant = tidings.connect("email", "capture", {}, {"subject": "First", "text": "First"})
    to = [{"id": "first", "email": "first@example.com"}]
    tenant.post("events", {"type": "order.shipped", "source": "shop", "to": to}).expect(202)
    wait_until(lambda: tenant.list("notifications/search?q=first&status=sent"))
    recipient = f"'user' || n % {count // 10}"
    values = NEW_IDS | {
        "created_at": "moment",
        "recipient": recipient,
        "address": f"{recipient} || '@example.com'",
        "data": "json_build_object('order', 5000000 + n, 'total', n % 500, 'currency', 'EUR')",
        "content": CONTENT_SQL.format(count=count),
    }
    [(end,)] = tidings.sql("SELECT now() - interval '1 hour'")
    moment = f"timestamptz '{end}' - ({count} - n) * interval '0.1 s'"
    for model in ("event", "notification", "delivery"):
        if model == "delivery":
            values["status"] = f"CASE WHEN n % {count // 5} = 1 THEN 'bounced' ELSE 'sent' END"
        copy_row(tidings, model, range(1, count + 1), moment, values)
    tidings.sql("VACUUM ANALYZE")
    return tenant


def indexing_cost(tidings: Tidings, count: int) -> float:
    """Index every notification. Return the CPU of workers and PostgreSQL for each one, in µs."""

    def cpu_used() -> float:
        backends = tidings.sql("""SELECT pid FROM pg_stat_activity WHERE pid <> pg_backend_pid()
            AND datname = current_database() AND backend_type = 'client backend'""")
        working = [*tidings.processes("worker"), *(psutil.Process(pid) for (pid,) in backends)]
        return sum(sum(process.cpu_times()[:2]) for process in working)

    before = cpu_used()
    tidings.sql(QUEUE_FOR_INDEXING_SQL)
    while tidings.sql("SELECT 1 FROM notifications_searchnote LIMIT 1"):
        time.sleep(0.5)
    cost = (cpu_used() - before) / count * 1e6
    tidings.sql("VACUUM ANALYZE")
    return cost


def latency_ms(tenant: TenantClient, query: dict[str, str], expected: int) -> float:
    path = f"notifications{'/search' if 'q' in query else ''}?{urlencode(query)}"
    times = []
    for _ in range(REQUESTS):
        started = time.perf_counter()
        reply = tenant.get(path)
        times.append((time.perf_counter() - started) * 1000)
        if (found := len(reply.expect(200)["results"])) != expected:
            raise RuntimeError(f"{path} found {found} notifications, not {expected}.")
    return median(times)


def run(bench: Context) -> Iterator[Row]:
    if not bench.with_tidings:
        return
    # With fewer, the rarest words would not fill their pages.
    few = max(bench.scaled(10_000), 5000) * 10
    many = max(bench.scaled(100_000), 5000) * 10
    with Tidings(bench.postgres) as small, Tidings(bench.postgres) as large:
        tenants = fill(large, many), fill(small, few)
        costs = indexing_cost(large, many), indexing_cost(small, few)
        yield Row(
            "CPU to index a notification, Python and PostgreSQL",
            Figure(f"at {many:,}", [costs[0]], "µs"),
            Target("under", 60),
            details=(Figure(f"at {few:,}", [costs[1]], "µs"),),
        )
        for name, (query, expected) in QUERIES.items():
            more, less = bench.interleave(
                *(partial(latency_ms, t, query, expected) for t in tenants)
            )
            figure, against = (Figure(f"{many:,}", more, "ms"), Figure(f"{few:,}", less, "ms"))
            yield Row(name, figure, Target("at most", 2), against)
