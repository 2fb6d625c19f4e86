"""Emails a tenant's owners, or the operators, when a broken config or a cap holds messages."""

import logging
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.core.mail import send_mail
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from channels_app.models import ChannelConfig
from notifications.delivery.lanes import daily_caps
from notifications.models import DailyCount, Lane
from tenants.models import Member, Role, User

logger = logging.getLogger(__name__)
MIN_INTERVAL = timedelta(days=1)


def email_owners() -> None:
    _alert_once(_broken_configs(), _config_email)
    _alert_once(_reached_caps(), _cap_email)


def _alert_once(rows: QuerySet[Any], compose: Callable[[Any], tuple[str, str]]) -> None:
    """Send one email about each row, and record that in its `alerted_at`."""
    for row in rows.select_related("tenant"):
        same = rows.model.objects.filter(pk=row.pk)
        # Only one process can win this update, so the email is sent once.
        if not same.filter(alerted_at=row.alerted_at).update(alerted_at=timezone.now()):
            continue
        subject, text = compose(row)
        try:
            subject = f"Tidings ({row.tenant or 'shared'}): {subject}"
            send_mail(subject, text, None, _addresses(row.tenant_id))
        except OSError as error:
            logger.error("Could not mail %r: %s", subject, error)
            same.update(alerted_at=row.alerted_at)
            return


def _addresses(tenant_id: int | None) -> list[str]:
    owners = Member.objects.with_access().filter(tenant=tenant_id, role=Role.OWNER)
    operators = User.objects.filter(is_active=True, is_superuser=True)
    return [*owners.values_list("user__email", flat=True)] or [user.email for user in operators]


def _broken_configs() -> QuerySet[ChannelConfig]:
    not_recent = Q(alerted_at=None) | Q(alerted_at__lt=timezone.now() - MIN_INTERVAL)
    return ChannelConfig.objects.filter(not_recent, active=True, problem_at__isnull=False)


def _config_email(config: ChannelConfig) -> tuple[str, str]:
    return (
        f"the {config.channel} config {config.key} needs fixing",
        f"Its provider refuses it:\n\n    {config.problem}\n\n"
        "Its messages go through another config if there is one, and otherwise wait. "
        "They are sent as soon as you correct it:\n\n"
        f"    {settings.TIDINGS_PUBLIC_URL}/admin/channels_app/channelconfig/{config.pk}/change/\n",
    )


def _reached_caps() -> QuerySet[DailyCount]:
    """Reached caps with messages waiting and none in flight, which might still be refunded."""
    lanes = Lane.objects.filter(tenant=OuterRef("tenant"), channel=OuterRef("channel"))
    waiting = lanes.filter(due_at__lte=timezone.now(), in_flight=0)
    return daily_caps.reached_counts().filter(Exists(waiting), alerted_at=None)


def _cap_email(count: DailyCount) -> tuple[str, str]:
    return (
        f"{count.channel} messages are held by the daily cap",
        f"{daily_caps.describe(count)}\n\n"
        "Held messages are sent then. If a producer has sent too many by mistake, cancel its "
        "pending deliveries first. To send them now, raise the cap:\n\n"
        f"    {settings.TIDINGS_PUBLIC_URL}/admin/tenants/tenant/{count.tenant_id}/change/\n",
    )
