"""Plans an event's chunks one after another, as the router and the expander would."""

import time
from collections import deque
from dataclasses import dataclass, field
from typing import Any

from django.db import transaction

from notifications.models import Expansion, Subscription
from notifications.preview.dry_run import dry_run
from notifications.recipients.people import RecipientDirectory, inline_rows
from notifications.routing.decisions import Decision, routing_result
from notifications.routing.matching import resume_match
from notifications.routing.plan import Plan
from notifications.routing.router import directory_for
from notifications.sql import dialect, people
from notifications.sql.deliveries import SkippedRow
from notifications.sql.events import RoutingResult

MAX_SHOWN = 100
# After the first chunk, a preview stops at whichever of these it reaches first.
MAX_PEOPLE = 20_000
MAX_PROCESSOR_SECONDS = 3


@dataclass(slots=True)
class Summary:
    """Counts every chunk's rows, and keeps the first few."""

    deliveries: list[dict[str, Any]] = field(default_factory=list)
    delivery_count: int = 0
    skipped: list[SkippedRow] = field(default_factory=list)
    skipped_count: int = 0
    decisions: dict[str, Decision] = field(default_factory=dict)
    unplanned: deque[Expansion] = field(default_factory=deque)

    def add(self, plan: Plan, directory: RecipientDirectory) -> None:
        plan.build_rows(directory)
        rows = [*plan.deliveries, *(entry.draft for entry in plan.digest_entries)]
        self.deliveries += dry_run(plan, rows[: MAX_SHOWN - len(self.deliveries)], directory)
        self.delivery_count += len(rows)
        self.skipped += plan.skipped[: MAX_SHOWN - len(self.skipped)]
        self.skipped_count += len(plan.skipped)
        self.decisions |= {match.rule.key: match.decision(plan.event) for match in plan.matches}
        self.unplanned += plan.expansions

    def result(self, plan: Plan) -> RoutingResult:
        has_work = bool(self.delivery_count or self.unplanned)
        return routing_result(plan.event.row.id, list(self.decisions.values()), has_work)

    def unchecked_count(self) -> int:
        """The subscribers whom the preview did not reach, once for each rule."""
        return sum(
            Subscription.objects.filter(topic__in=each.topics, recipient__gt=each.after)
            .values("recipient")
            .distinct()
            .count()
            for each in self.unplanned
        )


def summarize(first: Plan) -> Summary:
    """`first` has matched its rules, and has no rows yet."""
    summary, checked = Summary(), 0
    summary.add(first, _directory_with_inline(first))
    deadline = time.thread_time() + MAX_PROCESSOR_SECONDS
    while summary.unplanned and checked < MAX_PEOPLE and time.thread_time() < deadline:
        match = resume_match(summary.unplanned.popleft())
        plan = Plan(first.event, first.version, first.now, [match], is_whole=True)
        summary.add(plan, directory_for([plan]))
        checked += len(match.audience.people)
    return summary


def _directory_with_inline(plan: Plan) -> RecipientDirectory:
    """The recipients as they would be once intake and routing had stored the inline ones."""
    entries = [*plan.event.options.get("to", ())]
    entries += [entry for match in plan.matches for entry in match.audience.unstored]
    inline = inline_rows(((plan.event.row.tenant_id, entry) for entry in entries), plan.now)
    if not inline:
        return directory_for([plan])
    with dialect.write_transaction():
        people.create_or_fill(inline)
        directory = directory_for([plan])
        transaction.set_rollback(True)
    return directory
