"""The admin's pages at 1,000,000 deliveries in the viewed tenant, compared with 100,000."""

import html
import re
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from benchmarks.context import Context
from benchmarks.report import Figure, Row, Target
from benchmarks.seed_data import NEW_IDS, NEW_TIMES, copy_row
from benchmarks.systems import Tidings
from tests.harness import Client, wait_until

REQUESTS = 2
LOG_IN_SCRIPT = """
from django.test import Client
from tenants.models import User
client = Client()
client.force_login(User.objects.create_superuser("bench@example.com"))
print(client.cookies.output(attrs=[], header="").strip())
"""
# Both sizes cover 30 days, with enough failures in one day to fill a page. None uses chat.
DELIVERY_VALUES = {
    "status": "CASE WHEN n % 16 = 0 THEN 'failed' WHEN n % 16 = 1 THEN 'bounced' ELSE 'sent' END",
    "reason": "CASE WHEN n % 16 = 0 THEN 'bad_content' WHEN n % 16 = 1 THEN 'gone' ELSE '' END",
    "channel": "(ARRAY['email', 'sms', 'push'])[n % 3 + 1]",
    "recipient": "CASE WHEN n % 1000 = 0 THEN 'first' ELSE 'user' || n % 10000 END",
}
ROLL_UP_SQL = """
    INSERT INTO notifications_rollup
        (tenant_id, hour, channel, status, reason, within_ms, count, folded)
    SELECT tenant_id, date_trunc('hour', created_at), channel, status, reason,
        CASE WHEN status = 'sent' THEN 100 ELSE 0 END, count(*), true
    FROM notifications_delivery WHERE created_at < now() - interval '1 hour'
    GROUP BY 1, 2, 3, 4, 5
"""
DELIVERIES, EVENTS = "/admin/notifications/delivery/", "/admin/notifications/event/"
FILTERS = (
    *(f"{DELIVERIES}?status__exact={status}" for status in ("sent", "failed", "skipped")),
    *(f"{DELIVERIES}?channel__exact={channel}" for channel in ("sms", "chat")),
    f"{DELIVERIES}?recipient=first",
    f"{DELIVERIES}?reason=absent",
    f"{EVENTS}?status__exact=unmatched",
    f"{EVENTS}?entrance__exact=ingest",
    "/admin/?period=30+days",
    "/admin/find/?q=first@example.com",
)


class AdminClient:
    """Fills an install with copies of one email, and requests its admin pages as an operator."""

    def __init__(self, tidings: Tidings, count: int) -> None:
        tenant = tidings.connect("email", "capture", {}, {"subject": "Hello", "text": "Hello"})
        to = [{"id": "first", "email": "first@example.com"}]
        tenant.post("events", {"type": "order.shipped", "to": to}).expect(202)
        wait_until(lambda: tenant.list("notifications/search?q=hello&status=sent"))
        fill(tidings, count)
        self.client, self.slug = Client(tidings.install.url, None), tenant.slug
        self.cookie = tidings.install.manage("shell", "-v0", "-c", LOG_IN_SCRIPT, check=True).stdout

    def get(self, url: str) -> str:
        reply = self.client.get(url, headers={"Cookie": self.cookie.strip()})
        if reply.status != 200:
            raise RuntimeError(f"{url} returned {reply.status}.")
        return str(reply.body.decode())

    def pages(self) -> dict[str, str]:
        """Return URLs by name: the dashboard's links, each list's first row, and FILTERS."""
        found = {url: f"{url}&tenant={self.slug}" for url in FILTERS}
        for url in _links(self.get("/admin/"), r"/admin/[^\"]*"):
            found[re.sub(r"(tenant|created)=[^&]*&?", "", url)] = url
        for url in [url for url in found.values() if re.fullmatch(r"/admin/\w+/\w+/", url)]:
            for row in _links(self.get(url), rf"{url}[^/\"]+/change/")[:1]:
                found[f"{url}ID/"] = row
                for timeline in _links(self.get(row), r"[^\"]+/timeline/"):
                    found[f"{url}ID/timeline/"] = timeline
        return found

    def latency_ms(self, url: str) -> float:
        times = []
        for _ in range(REQUESTS):
            started = time.perf_counter()
            self.get(url)
            times.append((time.perf_counter() - started) * 1000)
        return min(times)


def _links(page: str, pattern: str) -> list[str]:
    return [html.unescape(url) for url in re.findall(rf'<a [^>]*href="({pattern})"', page)]


def fill(tidings: Tidings, count: int) -> None:
    [(end,)] = tidings.sql("SELECT now() - interval '1 hour'")
    moment = f"timestamptz '{end}' - (1 - n / {count}.0) * interval '30 days'"

    def copy(model: str) -> None:
        values = NEW_IDS | NEW_TIMES | (DELIVERY_VALUES if model == "delivery" else {})
        copy_row(tidings, model, range(1, count + 1), moment, values)
        tidings.sql(f"VACUUM ANALYZE notifications_{model}")

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(copy, ("delivery", "event", "notification", "attempt")))
    tidings.sql(ROLL_UP_SQL)
    tidings.sql("ANALYZE notifications_rollup")


def run(bench: Context) -> Iterator[Row]:
    if not bench.with_tidings:
        return
    few, many = bench.scaled(100_000), bench.scaled(1_000_000)
    with Tidings(bench.postgres) as small, Tidings(bench.postgres) as large:
        big, little = AdminClient(large, many), AdminClient(small, few)
        at_many, at_few = big.pages(), little.pages()
        # The two dashboards need not rank the same failure reasons first.
        for name in sorted(at_many.keys() & at_few.keys()):
            measures = (
                partial(big.latency_ms, at_many[name]),
                partial(little.latency_ms, at_few[name]),
            )
            more, less = bench.interleave(*measures)
            figure, against = (Figure(f"{many:,}", more, "ms"), Figure(f"{few:,}", less, "ms"))
            yield Row(name, figure, Target("at most", 2), against)
