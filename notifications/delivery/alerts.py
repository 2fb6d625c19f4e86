"""Tells a tenant's owners, or the operators, that a channel config needs mending."""

import logging
from datetime import timedelta

from django.conf import settings
from django.core.mail import send_mail
from django.db.models import Q, QuerySet
from django.utils import timezone

from channels_app.models import ChannelConfig
from tenants.models import Role, User

logger = logging.getLogger(__name__)
AT_MOST_EVERY = timedelta(days=1)


def _untold() -> QuerySet[ChannelConfig]:
    not_lately = Q(alerted_at=None) | Q(alerted_at__lt=timezone.now() - AT_MOST_EVERY)
    return ChannelConfig.objects.filter(not_lately, active=True, problem_at__isnull=False)


def mail_owners() -> None:
    for config in _untold().select_related("tenant"):
        # Whoever wins this update sends the mail, however many beats there are.
        if not _untold().filter(pk=config.pk).update(alerted_at=timezone.now()):
            continue
        try:
            _mail(config)
        except OSError as error:
            logger.error("Could not mail the owners of channel config %s: %s", config.pk, error)
            ChannelConfig.objects.filter(pk=config.pk).update(alerted_at=config.alerted_at)
            return


def _mail(config: ChannelConfig) -> None:
    people = User.objects.filter(is_active=True)
    owners = people.filter(memberships__tenant=config.tenant_id, memberships__role=Role.OWNER)
    to = (config.tenant_id and owners) or people.filter(is_superuser=True)
    whose = config.tenant or "shared"
    send_mail(
        f"Tidings ({whose}): the {config.channel} config {config.key} needs mending",
        f"Its provider refuses it:\n\n    {config.problem}\n\n"
        "Its messages go through another config if there is one, and otherwise wait. "
        "They are sent as soon as you correct it:\n\n"
        f"    {settings.TIDINGS_PUBLIC_URL}/admin/channels_app/channelconfig/{config.pk}/change/\n",
        None,
        [user.email for user in to],
    )
