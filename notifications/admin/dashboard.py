"""The admin's first page. Each number links to the rows that it counts."""

from datetime import datetime
from typing import Any

from django.http import HttpRequest
from django.utils.html import format_html

from channels_app.messages import Channel
from channels_app.models import ChannelConfig
from notifications import tasks
from notifications.admin.filters import PERIODS, spelled
from notifications.admin.first_steps import first_steps
from notifications.admin.scope import Scope
from notifications.console import health, stats
from notifications.console.rollups import FAILED, LONGER
from notifications.delivery.explain import hold_of
from notifications.models import Delivery, Lane, Rollup
from tenants.admin.display import Panel, badge, link, shown, table, url_of

MOST_ROWS = 8
MOST_LANES = 200
# From these on, a number is shown in red.
HIGH_FAILURE_RATE = 0.05
LONG_WAIT_SECONDS = 60
UNITS = ((86_400, "d"), (3600, "h"), (60, "min"), (1, "s"))


def dashboard(request: HttpRequest, context: dict[str, Any]) -> dict[str, Any]:
    scope, period = Scope(request), request.GET.get("period", "")
    period = period if period in PERIODS else next(iter(PERIODS))
    figures = Figures(scope, stats.Span.last(*PERIODS[period]))
    steps = first_steps(scope)
    return context | {
        "title": "Dashboard",
        "scope": scope,
        "period": period,
        "periods": list(PERIODS),
        "steps": steps,
        "next_step": next((step for step in steps if not step.done), None),
        "processes": _processes(),
        "tiles": [*figures.tiles(), _backlog(scope)],
        "charts": figures.charts(),
        "trouble": _trouble(scope),
        "tables": [figures.by_channel(), figures.reasons()],
    }


class Figures:
    def __init__(self, scope: Scope, span: stats.Span) -> None:
        self.scope, self.span = scope, span
        self.stats = stats.read(scope.rows(Rollup), span)
        self.channels = [each.value for each in Channel if each.value in self.stats.channels]

    def url(self, **filters: str) -> str:
        return self.scope.url(Delivery, created=spelled(self.span), **filters)

    def tiles(self) -> list[dict[str, Any]]:
        total, sent = self.stats.total, self.url(outcome="sent")
        delivered = f"{total.statuses['delivered']:,} confirmed delivered"
        rate = f"{_percent(total.failure_rate)} of those tried" if total.failed else "None"
        is_high = (total.failure_rate or 0) >= HIGH_FAILURE_RATE
        half = f"95% of sends; half {_within(total, 0.5)}" if total.sent else "Nothing was sent"
        return [
            _tile("Sent", f"{total.sent:,}", delivered, sent),
            _tile("Failed", f"{total.failed:,}", rate, self.url(outcome="failed"), is_high),
            _tile("Time to send", _within(total, 0.95), half, sent),
        ]

    def charts(self) -> dict[str, Any] | None:
        if not self.channels:
            return None
        parts = self.span.parts()
        label = "%H:00" if self.span.interval == "hour" else "%d %b"
        points = {c: [self.stats.series[part.since, c] for part in parts] for c in self.channels}
        return {
            "labels": [f"{part.since:{label}}" for part in parts],
            "links": [self.scope.url(Delivery, created=spelled(part)) for part in parts],
            "volume": {c: [point.ended for point in points[c]] for c in points},
            "failures": {c: [point.failure_rate for point in points[c]] for c in points},
        }

    def by_channel(self) -> Panel:
        rows = []
        for channel in self.channels:
            totals, only = self.stats.channels[channel], {"channel__exact": channel}
            sent, failed = (self.url(outcome=outcome, **only) for outcome in ("sent", "failed"))
            skipped = self.url(status__exact="skipped", **only)
            rows.append(
                (
                    channel,
                    link(sent, f"{totals.sent:,}"),
                    link(skipped, f"{totals.statuses['skipped']:,}"),
                    link(failed, f"{totals.failed:,}"),
                    link(failed, _percent(totals.failure_rate)),
                    link(sent, _within(totals, 0.95)),
                )
            )
        head = ("Channel", "Sent", "Skipped", "Failed", "Rate", "95% sent")
        return table("By channel", head, rows)

    def reasons(self) -> Panel:
        rows = [
            (
                reason.replace("_", " "),
                channel,
                badge(status),
                link(
                    self.url(status__exact=status, reason=reason, channel__exact=channel),
                    f"{count:,}",
                ),
            )
            for (status, reason, channel), count in self.stats.reasons.most_common()
            if status in FAILED
        ]
        head = ("Reason", "Channel", "Status", "Deliveries")
        return table("Top failure reasons", head, rows[:MOST_ROWS])


def _tile(title: str, value: str, note: str, url: str, is_bad: Any = False) -> dict[str, Any]:
    return {"title": title, "value": value, "note": note, "url": url, "is_bad": is_bad}


def _backlog(scope: Scope) -> dict[str, Any]:
    backlog = stats.backlog(scope.rows(Lane))
    age = backlog.oldest_seconds
    note = "Nothing is waiting" if age is None else f"The oldest has waited {_duration(age)}"
    count, url = f"{backlog.count:,}{'+' * backlog.is_more}", scope.url(Delivery, outcome="due")
    return _tile("Backlog now", count, note, url, age and age >= LONG_WAIT_SECONDS)


def _trouble(scope: Scope) -> Panel | None:
    """Lanes also tell of shared configs, which a member may not open."""
    waiting = (
        scope.rows(Lane).exclude(due_at=None).prefetch_related("tenant__daily_counts", "config")
    )
    rows, told = [], set()
    for lane in waiting.order_by("due_at")[:MOST_LANES]:
        hold, config = hold_of(lane), getattr(lane, "config", None)
        if hold and config and hold[0] != "rate_limited":
            told.add(config.pk)
            pending = url_of(
                Delivery, tenant=lane.tenant.slug, lane=lane.pk, status__exact="pending"
            )
            name = config if config.tenant_id else f"{config.key} (shared)"
            state = badge(hold[0], "bad" if hold[0] == "bad_config" else "wait")
            rows.append((name, lane.tenant.slug, state, hold[1], link(pending, "What waits")))
    failing = scope.rows(ChannelConfig).filter(active=True).exclude(problem="")
    rows += [
        (config, config.tenant or "(shared)", badge("failing"), config.problem, "")
        for config in failing.exclude(pk__in=told).select_related("tenant")[: MOST_ROWS + 1]
    ]
    more = link(scope.url(Lane), "All lanes") if rows[MOST_ROWS:] else ""
    head = ("Config", "Tenant", "State", "Why", "Deliveries")
    return table("Configs that need attention", head, rows[:MOST_ROWS], more=more) if rows else None


def _processes() -> list[str]:
    alive = health.liveness()
    workers = badge("workers running", "good")
    if not alive.workers:
        workers = _down("no worker is running", "Nothing is sent.", alive.worker_seen_at)
    elif unserved := [queue for queue in tasks.QUEUES if queue not in alive.queues]:
        workers = badge(f"no worker serves {', '.join(unserved)}", "bad")
    if alive.beats:
        return [workers, badge("beat running", "good")]
    stalled = "Retries and scheduled messages wait."
    return [workers, _down("beat is not running", stalled, alive.beat_seen_at)]


def _down(what: str, effect: str, seen_at: datetime | None) -> str:
    seen = format_html(" Last seen {}.", shown(seen_at)) if seen_at else ""
    return format_html("{} {}{}", badge(what, "bad"), effect, seen)


def _percent(share: float | None) -> str:
    if share is None:
        return "—"
    return "<0.1%" if 0 < share < 0.001 else f"{share:.1%}"


def _within(totals: stats.Totals, share: float) -> str:
    if (bound := totals.within_ms(share)) is None:
        return "—"
    return "over 1 d" if bound == LONGER else f"≤ {_duration(bound / 1000)}"


def _duration(seconds: float) -> str:
    for size, unit in UNITS:
        if seconds >= size:
            return f"{seconds // size:.0f} {unit}"
    return f"{seconds * 1000:.0f} ms"
