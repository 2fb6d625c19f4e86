"""Beat's work on WhatsApp templates: submit what a config lacks, and ask after what is pending.

A config is worked on under a lease, so two beats do not submit twice. Each vendor is called from
a thread of its own, so one that hangs delays nobody else. When idle, this is one query.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.db.models import F, Q, QuerySet, Subquery, Sum
from django.utils import timezone

from channels_app.configs import Config
from channels_app.messages import Channel
from channels_app.models import ChannelConfig, WhatsAppPoll, WhatsAppTemplate
from channels_app.providers.capture import Capture
from channels_app.sender import log_fault
from channels_app.whatsapp import approvals
from channels_app.whatsapp.errand import Errand
from channels_app.whatsapp.manager import UNDECIDED
from notifications.drains import Drain
from notifications.shutdown import stopping
from notifications.whatsapp import waiting

# Settled templates are checked this often, since WhatsApp may pause or disable them.
AUDIT = timedelta(hours=1)
MOST_AT_ONCE = 200


@dataclass(slots=True)
class _Visit:
    config: ChannelConfig
    seen: str
    lease_until: datetime
    errand: Errand | None = None
    done: bool = False

    @property
    def held(self) -> QuerySet[WhatsAppPoll]:
        return WhatsAppPoll.objects.filter(config=self.config.pk, lease_until=self.lease_until)


def _lease() -> timedelta:
    return timedelta(seconds=settings.TIDINGS_LEASE_SECONDS)


def _interval() -> timedelta:
    return timedelta(seconds=settings.TIDINGS_WHATSAPP_POLL_SECONDS)


def _in_need() -> list[tuple[int, str]]:
    """Each config that is due or whose tenants have changed, with a mark of how they stand."""
    now = timezone.now()
    newest_shared = WhatsAppTemplate.objects.filter(tenant=None).order_by("-updated_at")
    rows = (
        ChannelConfig.objects.filter(channel=Channel.WHATSAPP, active=True)
        .exclude(provider=Capture.name)
        .exclude(tenant__suspended=True)
        .filter(Q(whatsapp_poll__lease_until=None) | Q(whatsapp_poll__lease_until__lt=now))
        .values("pk", "whatsapp_poll__seen", "whatsapp_poll__due_at", "tenant__version", "revision")
        .annotate(
            granted=Sum(F("granted_to__version") % 2**40),
            shared=Subquery(newest_shared.values("updated_at")[:1]),
        )
    )
    found = []
    for row in rows:
        mark = f"{row['tenant__version'] or row['granted']} {row['revision']} {row['shared']}"
        due_at = row["whatsapp_poll__due_at"]
        if mark != row["whatsapp_poll__seen"] or (due_at and due_at <= now):
            found.append((row["pk"], mark))
    return found


def _claim(config_id: int, mark: str) -> _Visit | None:
    if not (config := ChannelConfig.objects.filter(pk=config_id).first()):
        return None
    now = timezone.now()
    WhatsAppPoll.objects.get_or_create(config=config)
    free = Q(lease_until=None) | Q(lease_until__lt=now)
    claimed = WhatsAppPoll.objects.filter(free, config=config).update(lease_until=now + _lease())
    return _Visit(config, mark, now + _lease()) if claimed else None


def _errand(config: ChannelConfig) -> Errand | None:
    """Bring the approvals into line, and say what to ask of the provider."""
    poll, now = WhatsAppPoll.objects.get(config=config), timezone.now()
    is_due = approvals.reconcile(config) or (poll.due_at and poll.due_at <= now)
    if not (is_due and approvals.manager_of(config.provider)):
        return None
    audit = not poll.listed_at or poll.listed_at + AUDIT <= now
    managed = list(approvals.managed(config).select_related("template"))
    return (
        Errand(Config.of(config).account, not config.tenant_id, managed, audit) if managed else None
    )


def _finish(visit: _Visit) -> None:
    config, errand, now = visit.config, visit.errand, timezone.now()
    poll = WhatsAppPoll.objects.get(config=config)
    news = errand and approvals.apply(config, errand.findings.items())
    if news or poll.seen != visit.seen:
        waiting.wake(config)
    listed_at = now if errand and errand.listed else poll.listed_at
    statuses = set(approvals.managed(config).values_list("status", flat=True))
    due_at = None
    if statuses and approvals.manager_of(config.provider):
        due_at = now + (_interval() if statuses.intersection(UNDECIDED) else AUDIT)
        if not errand and poll.due_at:
            due_at = min(due_at, poll.due_at)
    visit.held.update(seen=visit.seen, due_at=due_at, listed_at=listed_at, lease_until=None)


class Poller(Drain):
    def __init__(self) -> None:
        super().__init__("whatsapp_templates")
        self._visits: list[_Visit] = []

    def turn(self) -> bool:
        if stopping.is_set():
            return False
        for config_id, mark in _in_need():
            if len(self._visits) < MOST_AT_ONCE:
                with _contained(config_id):
                    self._begin(config_id, mark)
        for visit in list(self._visits):
            with _contained(visit.config.pk):
                self._tend(visit)
        if self._visits:
            self.wake.wait(min(settings.TIDINGS_LEASE_SECONDS / 4, 1))
        return bool(self._visits)

    def _begin(self, config_id: int, mark: str) -> None:
        if not (visit := _claim(config_id, mark)):
            return
        visit.errand = _errand(visit.config)
        if visit.errand:
            self._visits.append(visit)
            threading.Thread(target=self._go, args=[visit], name="whatsapp", daemon=True).start()
        else:
            _finish(visit)

    def _go(self, visit: _Visit) -> None:
        with _contained(visit.config.pk):
            assert visit.errand
            visit.errand.run()
        visit.done = True
        self.wake.set()

    def _tend(self, visit: _Visit) -> None:
        now = timezone.now()
        if visit.done:
            self._visits.remove(visit)
            _finish(visit)
        elif visit.lease_until - now < _lease() / 2:
            visit.held.update(lease_until=now + _lease())
            visit.lease_until = now + _lease()


@contextmanager
def _contained(config_id: int) -> Iterator[None]:
    """One config's fault costs it a lease, and the others nothing."""
    try:
        yield
    except (OperationalError, InterfaceError):
        raise
    except Exception as error:
        log_fault(f"Polling the templates of channel config {config_id}", error)
