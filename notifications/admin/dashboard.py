"""The admin's first page. Each number links to the rows that it counts."""

from datetime import datetime
from typing import Any

from django.http import HttpRequest
from django.utils.html import format_html

from channels_app.messages import Channel
from channels_app.models import ChannelConfig
from notifications import tasks
from notifications.admin.filters import PERIODS, format_span
from notifications.admin.first_steps import first_steps
from notifications.admin.lanes import held_link, with_route
from notifications.admin.scope import TenantScope
from notifications.delivery.lanes.holds import hold_of, waiting_lanes
from notifications.models import Delivery, Lane, Rollup
from notifications.models.lanes import HoldReason
from notifications.queue import heartbeat
from notifications.stats import summary
from notifications.stats.rollups import FAILED_STATUSES, OVER_A_DAY_MS
from tenants.admin.display import Panel, badge, format_value, link, table

MAX_ROWS = 8
MAX_LANES = 200
# A number is shown in red when it reaches its threshold.
HIGH_FAILURE_RATE = 0.05
LONG_WAIT_SECONDS = 60
UNITS = ((86_400, "d"), (3600, "h"), (60, "min"), (1, "s"))


def dashboard(request: HttpRequest, context: dict[str, Any]) -> dict[str, Any]:
    scope, period = TenantScope(request), request.GET.get("period", "")
    period = period if period in PERIODS else next(iter(PERIODS))
    stats = DeliveryStats(scope, summary.TimeSpan.last(*PERIODS[period]))
    steps = first_steps(scope)
    return context | {
        "title": "Dashboard",
        "scope": scope,
        "period": period,
        "periods": list(PERIODS),
        "steps": steps,
        "next_step": next((step for step in steps if not step.done), None),
        "processes": _process_badges(),
        "tiles": [*stats.tiles(), _backlog_tile(scope)],
        "charts": stats.charts(),
        "config_problems": _config_problems(scope),
        "tables": [stats.by_channel(), stats.reasons()],
    }


class DeliveryStats:
    def __init__(self, scope: TenantScope, span: summary.TimeSpan) -> None:
        self.scope, self.span = scope, span
        self.stats = summary.read(scope.rows(Rollup), span)
        self.channels = [each.value for each in Channel if each.value in self.stats.channels]

    def url(self, **filters: str) -> str:
        return self.scope.url(Delivery, created=format_span(self.span), **filters)

    def tiles(self) -> list[dict[str, Any]]:
        total, sent = self.stats.total, self.url(outcome="sent")
        delivered = f"{total.statuses['delivered']:,} confirmed delivered"
        rate = f"{_percent(total.failure_rate)} of those attempted" if total.failed else "None"
        is_high = (total.failure_rate or 0) >= HIGH_FAILURE_RATE
        note = f"95% of sends; half {_send_time(total, 0.5)}" if total.sent else "Nothing was sent"
        return [
            _tile("Sent", f"{total.sent:,}", delivered, sent),
            _tile("Failed", f"{total.failed:,}", rate, self.url(outcome="failed"), is_high),
            _tile("Time to send", _send_time(total, 0.95), note, sent),
        ]

    def charts(self) -> dict[str, Any] | None:
        if not self.channels:
            return None
        parts = self.span.parts()
        label = "%H:00" if self.span.interval == "hour" else "%d %b"
        points = {c: [self.stats.series[part.since, c] for part in parts] for c in self.channels}
        return {
            "labels": [f"{part.since:{label}}" for part in parts],
            "links": [self.scope.url(Delivery, created=format_span(part)) for part in parts],
            "volume": {c: [point.ended for point in points[c]] for c in points},
            "failures": {c: [point.failure_rate for point in points[c]] for c in points},
        }

    def by_channel(self) -> Panel:
        rows = []
        for channel in self.channels:
            totals, filters = self.stats.channels[channel], {"channel__exact": channel}
            sent, failed = (self.url(outcome=outcome, **filters) for outcome in ("sent", "failed"))
            skipped = self.url(status__exact="skipped", **filters)
            rows.append(
                (
                    channel,
                    link(sent, f"{totals.sent:,}"),
                    link(skipped, f"{totals.statuses['skipped']:,}"),
                    link(failed, f"{totals.failed:,}"),
                    link(failed, _percent(totals.failure_rate)),
                    link(sent, _send_time(totals, 0.95)),
                )
            )
        head = ("Channel", "Sent", "Skipped", "Failed", "Rate", "95% sent")
        return table("By channel", head, rows)

    def reasons(self) -> Panel:
        rows = []
        for (status, reason, channel), count in self.stats.reasons.most_common():
            if status in FAILED_STATUSES:
                url = self.url(status__exact=status, reason=reason, channel__exact=channel)
                label = reason.replace("_", " ")
                rows.append((label, channel, badge(status), link(url, f"{count:,}")))
        head = ("Reason", "Channel", "Status", "Deliveries")
        return table("Top failure reasons", head, rows[:MAX_ROWS])


def _tile(title: str, value: str, note: str, url: str, is_bad: Any = False) -> dict[str, Any]:
    return {"title": title, "value": value, "note": note, "url": url, "is_bad": is_bad}


def _backlog_tile(scope: TenantScope) -> dict[str, Any]:
    backlog = summary.backlog(scope.rows(Lane))
    age = backlog.oldest_seconds
    note = "Nothing is waiting" if age is None else f"The oldest has waited {_format_duration(age)}"
    count, url = f"{backlog.count:,}{'+' * backlog.is_more}", scope.url(Delivery, outcome="due")
    return _tile("Backlog now", count, note, url, age and age >= LONG_WAIT_SECONDS)


def _config_problems(scope: TenantScope) -> Panel | None:
    """Lists held lanes and failing configs. A member sees a shared config only by its lane."""
    rows: list[tuple[Any, ...]] = []
    listed = set()
    for lane in waiting_lanes(scope.rows(Lane)).order_by("due_at")[:MAX_LANES]:
        hold, config = hold_of(lane), getattr(lane, "config", None)
        if hold and config and hold.reason != HoldReason.RATE_LIMITED:
            listed.add(config.pk)
            held = held_link(lane) if len(rows) < MAX_ROWS else ""
            name = config if config.tenant_id else f"{config.key} (shared)"
            state = badge(hold.reason, "bad" if hold.reason == HoldReason.BAD_CONFIG else "wait")
            rows.append((with_route(name, lane), lane.tenant.slug, state, hold.detail, held))
    failing = scope.rows(ChannelConfig).filter(active=True).exclude(problem="")
    rows += [
        (config, config.tenant or "(shared)", badge("failing"), config.problem, "")
        for config in failing.exclude(pk__in=listed).select_related("tenant")[: MAX_ROWS + 1]
    ]
    more = link(scope.url(Lane), "All lanes") if rows[MAX_ROWS:] else ""
    head = ("Config", "Tenant", "State", "Why", "Held")
    return table("Configs that need attention", head, rows[:MAX_ROWS], more=more) if rows else None


def _process_badges() -> list[str]:
    alive = heartbeat.liveness()
    workers = badge("workers running", "good")
    if not alive.workers:
        workers = _down_badge("no worker is running", "Nothing is sent.", alive.worker_seen_at)
    elif unserved := [queue for queue in tasks.QUEUES if queue not in alive.queues]:
        workers = badge(f"no worker serves {', '.join(unserved)}", "bad")
    if alive.beats:
        return [workers, badge("beat running", "good")]
    effect = "Retries and scheduled messages wait."
    return [workers, _down_badge("beat is not running", effect, alive.beat_seen_at)]


def _down_badge(what: str, effect: str, seen_at: datetime | None) -> str:
    seen = format_html(" Last seen {}.", format_value(seen_at)) if seen_at else ""
    return format_html("{} {}{}", badge(what, "bad"), effect, seen)


def _percent(share: float | None) -> str:
    if share is None:
        return "—"
    return "<0.1%" if 0 < share < 0.001 else f"{share:.1%}"


def _send_time(totals: summary.Totals, share: float) -> str:
    if (bound := totals.within_ms(share)) is None:
        return "—"
    return "over 1 d" if bound == OVER_A_DAY_MS else f"≤ {_format_duration(bound / 1000)}"


def _format_duration(seconds: float) -> str:
    for size, unit in UNITS:
        if seconds >= size:
            return f"{seconds // size:.0f} {unit}"
    return f"{seconds * 1000:.0f} ms"
