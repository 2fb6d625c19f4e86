"""Builds a digest's message without the events that its template cannot render."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from notifications.content.context import EventContext
from notifications.content.liquid import LiquidError, TimeBudget
from notifications.delivery.worker import digest_parts
from notifications.delivery.worker.jobs import Job
from notifications.delivery.worker.messages import Built
from notifications.delivery.worker.results import put_back
from notifications.states import Status

Build = Callable[[Job], Built]


def build_digest(job: Job, build: Build) -> Built:
    """Each event that is left out gets a failed delivery of its own, which can be replayed."""
    try:
        return build(job)
    except LiquidError as error:
        if len(job.digest_items) < 2 or error.code == "template_limit":
            raise
        parts: list[digest_parts.Part] = []
        with TimeBudget():
            built = _build_without_bad_events(job, build, parts)
        if built is None:
            # The template is at fault, so the digest stays whole for a replay.
            raise
    return built if digest_parts.move_from_claimed(job, parts) else put_back(job.row)


def _build_without_bad_events(
    job: Job, build: Build, parts: list[digest_parts.Part]
) -> Built | None:
    """Adds the events that it leaves out to `parts`. Returns None if nothing can be sent."""
    while errors := {event.row.id: error for event, error in _bad_events(job, build)}:
        for item in job.digest_items:
            if error := errors.get(item.event_id):
                detail = f"It was left out of its digest. {error}"
                failed = {"status": Status.FAILED.value, "reason": error.code, "detail": detail}
                parts.append(([item], failed))
                job.overdue.pop(item.event_id, None)
        job.digest_items = [item for item in job.digest_items if item.event_id not in errors]
        job.digest_count -= len(errors)
        if not job.digest_items:
            break
        # Events that did not fit may take the free places, and may be bad too.
        digest_parts.list_events(job)
        if not isinstance(built := _try(job, build, job.digest_events), LiquidError):
            return built
    return None


def _bad_events(job: Job, build: Build) -> Iterator[tuple[EventContext, LiquidError]]:
    """Find an event that can come first, then halve the rest until each bad one is alone.

    A template may read `data` from the first event only, and may word a single event differently.
    So each trial has at least two events, and begins with one that is known to render.
    """
    for index, first in enumerate(job.digest_events):
        if isinstance(error := _try(job, build, [first, first]), LiquidError):
            yield first, error
            continue
        groups = [job.digest_events[index + 1 :]]
        while groups:
            group = groups.pop()
            if group and isinstance(error := _try(job, build, [first, *group]), LiquidError):
                if half := len(group) // 2:
                    groups += [group[:half], group[half:]]
                else:
                    yield group[0], error
        return


def _try(job: Job, build: Build, events: Sequence[EventContext]) -> Built | LiquidError:
    count = job.digest_count - len(job.digest_events) + len(events)
    try:
        return build(replace(job, event=events[0], digest_events=list(events), digest_count=count))
    except LiquidError as error:
        if error.code == "template_limit":
            raise
        return error
