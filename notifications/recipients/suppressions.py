"""Addresses that a tenant must not send to."""

from collections.abc import Iterable

from channels_app.messages import Channel
from notifications.models import Device, Suppression
from notifications.sql import people as sql

Reason = Suppression.Reason


def spelled(channel: str, address: str) -> str:
    """The spelling that the list keeps."""
    return address.lower() if channel == Channel.EMAIL else address


def suppress(tenant_id: int, channel: str, address: str, reason: str, detail: str = "") -> None:
    entry = Suppression(
        tenant_id=tenant_id,
        channel=channel,
        address=spelled(channel, address),
        reason=reason,
        detail=detail,
    )
    Suppression.objects.bulk_create([entry], ignore_conflicts=True)
    if reason == Reason.DEAD_TOKEN:
        Device.objects.filter(tenant_id=tenant_id, token=address).delete()


def lift(tenant_id: int, channel: str, address: str, reason: str) -> None:
    Suppression.objects.filter(
        tenant_id=tenant_id, channel=channel, address=spelled(channel, address), reason=reason
    ).delete()


class Suppressed:
    """What the list says of a batch's (tenant id, address) pairs on one channel."""

    def __init__(self, channel: str, wanted: Iterable[tuple[int, str]]) -> None:
        self._channel = channel
        self._reasons: dict[tuple[int, str], list[str]] = {}
        pairs = {(tenant_id, spelled(channel, address)) for tenant_id, address in wanted}
        for row in sql.suppressions(channel, pairs):
            self._reasons.setdefault((row.tenant_id, row.address), []).append(row.reason)

    def reason(self, tenant_id: int, address: str, *, required: bool) -> str:
        """Why the address may not be used; empty if it may."""
        for reason in self._reasons.get((tenant_id, spelled(self._channel, address)), ()):
            if not (required and reason == Reason.COMPLAINT):
                return reason
        return ""
