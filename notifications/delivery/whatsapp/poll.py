"""The periodic task that submits new WhatsApp templates and checks the status of pending ones.

Each config is claimed with a lease, so that two processes do not submit a template twice. Each
provider is called from its own thread, so a slow one delays no other. An idle run is one query.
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
from channels_app.transport.sender import log_exception
from channels_app.whatsapp import approvals
from channels_app.whatsapp.manager import UNDECIDED
from channels_app.whatsapp.template_sync import TemplateSync
from notifications.delivery.whatsapp import waiting
from notifications.queue.drains import Drain
from notifications.queue.shutdown import stopping

# Decided templates are checked this often, since WhatsApp may pause or disable them.
FULL_CHECK_INTERVAL = timedelta(hours=1)
MAX_CONCURRENT_SYNCS = 200


@dataclass(slots=True)
class _ClaimedConfig:
    config: ChannelConfig
    fingerprint: str
    lease_until: datetime
    sync: TemplateSync | None = None
    done: bool = False

    @property
    def leased_row(self) -> QuerySet[WhatsAppPoll]:
        return WhatsAppPoll.objects.filter(config=self.config.pk, lease_until=self.lease_until)


def _lease_duration() -> timedelta:
    return timedelta(seconds=settings.TIDINGS_LEASE_SECONDS)


def _configs_to_poll() -> list[tuple[int, str]]:
    """The id and configuration fingerprint of each config that is due or has a new fingerprint."""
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
    configs = []
    for row in rows:
        tenant_version = row["tenant__version"] or row["granted"]
        fingerprint = f"{tenant_version} {row['revision']} {row['shared']}"
        due_at = row["whatsapp_poll__due_at"]
        if fingerprint != row["whatsapp_poll__seen"] or (due_at and due_at <= now):
            configs.append((row["pk"], fingerprint))
    return configs


def _claim_config(config_id: int, fingerprint: str) -> _ClaimedConfig | None:
    if not (config := ChannelConfig.objects.filter(pk=config_id).first()):
        return None
    now = timezone.now()
    WhatsAppPoll.objects.get_or_create(config=config)
    free = Q(lease_until=None) | Q(lease_until__lt=now)
    until = now + _lease_duration()
    claimed = WhatsAppPoll.objects.filter(free, config=config).update(lease_until=until)
    return _ClaimedConfig(config, fingerprint, until) if claimed else None


def _prepare_sync(config: ChannelConfig) -> TemplateSync | None:
    """Reconcile the config's approvals. Return a sync to run, if the provider must be called."""
    poll, now = WhatsAppPoll.objects.get(config=config), timezone.now()
    is_due = approvals.reconcile(config) or (poll.due_at and poll.due_at <= now)
    if not (is_due and approvals.manager_class(config.provider)):
        return None
    check_all = not poll.listed_at or poll.listed_at + FULL_CHECK_INTERVAL <= now
    if not (rows := list(approvals.managed_approvals(config).select_related("template"))):
        return None
    return TemplateSync(Config.from_row(config).account, not config.tenant_id, rows, check_all)


def _finish(claim: _ClaimedConfig) -> None:
    """Save the results, wake waiting deliveries, schedule the next poll and release the lease."""
    config, sync, now = claim.config, claim.sync, timezone.now()
    poll = WhatsAppPoll.objects.get(config=config)
    has_changed = sync and approvals.save_changes(config, sync.updates.items())
    if has_changed or poll.seen != claim.fingerprint:
        waiting.wake(config)
    listed_at = now if sync and sync.has_listed else poll.listed_at
    statuses = set(approvals.managed_approvals(config).values_list("status", flat=True))
    due_at = None
    if statuses and approvals.manager_class(config.provider):
        interval = timedelta(seconds=settings.TIDINGS_WHATSAPP_POLL_SECONDS)
        due_at = now + (interval if statuses.intersection(UNDECIDED) else FULL_CHECK_INTERVAL)
        if not sync and poll.due_at:
            due_at = min(due_at, poll.due_at)
    claim.leased_row.update(
        seen=claim.fingerprint, due_at=due_at, listed_at=listed_at, lease_until=None
    )


class TemplatePoller(Drain):
    def __init__(self) -> None:
        super().__init__("whatsapp_templates")
        self._claims: list[_ClaimedConfig] = []

    def run_once(self) -> bool:
        if stopping.is_set():
            return False
        for config_id, fingerprint in _configs_to_poll():
            if len(self._claims) < MAX_CONCURRENT_SYNCS:
                with _log_errors(config_id):
                    self._start(config_id, fingerprint)
        for claim in list(self._claims):
            with _log_errors(claim.config.pk):
                self._finish_or_renew(claim)
        if self._claims:
            self.woken.wait(min(settings.TIDINGS_LEASE_SECONDS / 4, 1))
        return bool(self._claims)

    def _start(self, config_id: int, fingerprint: str) -> None:
        if not (claim := _claim_config(config_id, fingerprint)):
            return
        claim.sync = _prepare_sync(claim.config)
        if claim.sync:
            self._claims.append(claim)
            threading.Thread(
                target=self._run_sync, args=[claim], name="whatsapp", daemon=True
            ).start()
        else:
            _finish(claim)

    def _run_sync(self, claim: _ClaimedConfig) -> None:
        with _log_errors(claim.config.pk):
            assert claim.sync
            claim.sync.run()
        claim.done = True
        self.woken.set()

    def _finish_or_renew(self, claim: _ClaimedConfig) -> None:
        now = timezone.now()
        if claim.done:
            self._claims.remove(claim)
            _finish(claim)
        elif claim.lease_until - now < _lease_duration() / 2:
            claim.leased_row.update(lease_until=now + _lease_duration())
            claim.lease_until = now + _lease_duration()


@contextmanager
def _log_errors(config_id: int) -> Iterator[None]:
    """Log one config's error, so the others go on. It is polled again when its lease expires."""
    try:
        yield
    except (OperationalError, InterfaceError):
        raise
    except Exception as error:
        log_exception(f"Polling the templates of channel config {config_id}", error)
