"""An upload's status and progress, as its page and the list of uploads show them."""

from typing import Any

from django.utils.html import format_html

from notifications.delivery import explain
from notifications.models import Delivery, Event, Upload
from notifications.models.uploads import UploadKind, UploadStatus
from notifications.states import EventStatus, Status
from notifications.uploads import progress
from tenants.admin.display import Panel, badge, facts, link, url_of

IN_PROGRESS = (UploadStatus.CHECKING, UploadStatus.RUNNING, UploadStatus.CANCELLING)
NOT_STARTED = (UploadStatus.CHECKING, UploadStatus.CHECKED)


def status_badge(upload: Any) -> str:
    """Takes an upload from `with_outcomes`. For a send, `done` means only that all is queued."""
    if upload.status != UploadStatus.DONE:
        return badge(upload.status, "wait" if upload.status in IN_PROGRESS else "")
    if upload.has_waiting:
        return badge("sending" if upload.has_sent else "waiting", "wait")
    if upload.has_unsent:
        return badge("partly sent", "wait") if upload.has_sent else badge("nothing sent", "bad")
    return badge(upload.status, "good")


def is_in_progress(upload: Any) -> bool:
    """Takes an upload from `with_outcomes`. False for a send that is scheduled for later."""
    if upload.status in IN_PROGRESS:
        return True
    return bool(upload.has_waiting and _why_waiting(upload)[0] != explain.SCHEDULED)


def progress_panels(upload: Upload) -> list[Panel]:
    has_messages = upload.kind == UploadKind.SEND and upload.processed
    return [*([_messages_panel(upload)] if has_messages else []), _rows_panel(upload)]


def _rows_panel(upload: Upload) -> Panel:
    counts = {"rows_checked": upload.rows, "bad_rows": upload.bad}
    if upload.kind == UploadKind.IMPORT:
        counts |= {"created": upload.created, "updated": upload.updated}
    else:
        counts |= {"queued": upload.processed}
        counts |= {"stopped_by_the_cancel": upload.cancelled} if upload.cancelled else {}
    values = {name: f"{count:,}" for name, count in counts.items()}
    has_started = upload.processed or upload.status == UploadStatus.RUNNING
    if upload.kind == UploadKind.IMPORT and has_started:
        values["progress"] = _progress_bar(upload.processed, upload.rows - upload.bad, "imported")
    note = "Nothing is imported or sent until you start it." if upload.status in NOT_STARTED else ""
    return Panel("Rows", note, facts=facts(values))


def _messages_panel(upload: Upload) -> Panel:
    counts = progress.counts_of(upload)
    own: dict[str, Any] = {"tenant": upload.tenant.slug, "upload": upload.pk}

    def deliveries(count: int, **filters: Any) -> str:
        return link(url_of(Delivery, **own, **filters), f"{count:,}")

    values = {
        "sent": deliveries(counts.sent, outcome="sent"),
        "failed": deliveries(counts.failed, outcome="failed"),
        "skipped": deliveries(counts.skipped, status__exact=Status.SKIPPED),
        "waiting": deliveries(counts.waiting, outcome="waiting"),
    }
    if counts.cancelled:
        values["cancelled"] = deliveries(counts.cancelled, status__exact=Status.CANCELLED)
    if counts.total:
        values["progress"] = _progress_bar(counts.sent, counts.total, "sent")
    notes, more = [], ""
    if detail := _why_waiting(upload)[1]:
        notes.append(f"Why the first one waits: {detail}")
    if counts.unrouted:
        notes.append(f"Waiting includes rows that have no delivery yet ({counts.unrouted:,}).")
    if counts.unroutable:
        url = url_of(Event, **own, status__exact=EventStatus.FAILED)
        more = link(url, f"Failed includes rows that could not be routed ({counts.unroutable:,})")
    return Panel("Messages", " ".join(notes), facts=facts(values), more=more)


def _why_waiting(upload: Upload) -> tuple[str, str]:
    pending = Delivery.objects.filter(upload=upload, status=Status.PENDING)
    first = pending.order_by("pk").first()
    return explain.reason_of(first) if first else ("", "")


def _progress_bar(count: int, total: int, verb: str) -> str:
    bar = '<progress value="{}" max="{}"></progress> {}'
    return format_html(bar, count, total, f"{count:,} of {total:,} {verb}")
