"""Tells a tenant's owners, or the operators, what holds up its messages."""

import logging
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.core.mail import send_mail
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from channels_app.models import ChannelConfig
from notifications.delivery import caps
from notifications.models import DailyCount, Lane
from tenants.models import Member, Role, User

logger = logging.getLogger(__name__)
AT_MOST_EVERY = timedelta(days=1)


def mail_owners() -> None:
    _tell(_broken_configs(), _about_config)
    _tell(_reached_caps(), _about_cap)


def _tell(untold: QuerySet[Any], write: Callable[[Any], tuple[str, str]]) -> None:
    """Mail once about each row, and note that in its `alerted_at`."""
    for row in untold.select_related("tenant"):
        same = untold.model.objects.filter(pk=row.pk)
        # Whoever wins this update sends the mail, however many beats there are.
        if not same.filter(alerted_at=row.alerted_at).update(alerted_at=timezone.now()):
            continue
        subject, text = write(row)
        try:
            subject = f"Tidings ({row.tenant or 'shared'}): {subject}"
            send_mail(subject, text, None, _addresses(row.tenant_id))
        except OSError as error:
            logger.error("Could not mail %r: %s", subject, error)
            same.update(alerted_at=row.alerted_at)
            return


def _addresses(tenant_id: int | None) -> list[str]:
    owners = Member.objects.joined().filter(tenant=tenant_id, role=Role.OWNER)
    operators = User.objects.filter(is_active=True, is_superuser=True)
    return [*owners.values_list("user__email", flat=True)] or [user.email for user in operators]


def _broken_configs() -> QuerySet[ChannelConfig]:
    not_lately = Q(alerted_at=None) | Q(alerted_at__lt=timezone.now() - AT_MOST_EVERY)
    return ChannelConfig.objects.filter(not_lately, active=True, problem_at__isnull=False)


def _about_config(config: ChannelConfig) -> tuple[str, str]:
    return (
        f"the {config.channel} config {config.key} needs mending",
        f"Its provider refuses it:\n\n    {config.problem}\n\n"
        "Its messages go through another config if there is one, and otherwise wait. "
        "They are sent as soon as you correct it:\n\n"
        f"    {settings.TIDINGS_PUBLIC_URL}/admin/channels_app/channelconfig/{config.pk}/change/\n",
    )


def _reached_caps() -> QuerySet[DailyCount]:
    """Those with messages waiting. A send that is in flight may yet be given back."""
    lanes = Lane.objects.filter(tenant=OuterRef("tenant"), channel=OuterRef("channel"))
    waiting = lanes.filter(due_at__lte=timezone.now(), in_flight=0)
    return caps.full().filter(Exists(waiting), alerted_at=None)


def _about_cap(count: DailyCount) -> tuple[str, str]:
    return (
        f"{count.channel} messages are held by the daily cap",
        f"{caps.describe(count)}\n\n"
        "Held messages are sent then. If a producer has run away, cancel its pending deliveries "
        "first. To send them now, raise the cap:\n\n"
        f"    {settings.TIDINGS_PUBLIC_URL}/admin/tenants/tenant/{count.tenant_id}/change/\n",
    )
