"""Addresses that a tenant must not send to."""

from collections.abc import Iterable

from channels_app.messages import Channel
from channels_app.whatsapp import numbers
from notifications.models import Device, Suppression
from notifications.sql import people as sql
from tenants.addresses import spellings

Reason = Suppression.Reason


def normalise_address(channel: str, address: str) -> str:
    """The form that is stored. An email address is in lower case, with its domain in Unicode."""
    return spellings(address)[0] if channel == Channel.EMAIL else address


def stored_forms(channel: str, address: str) -> list[str]:
    """An entry for any of these holds for the address. Each of them gives the same first form."""
    if channel == Channel.WHATSAPP:
        return numbers.spellings(address)
    return spellings(address) if channel == Channel.EMAIL else [address]


def suppress(tenant_id: int, channel: str, address: str, reason: str, detail: str = "") -> None:
    """Add the address to the list, unless the reason is empty."""
    if not reason:
        return
    entry = Suppression(tenant_id=tenant_id, channel=channel, reason=reason, detail=detail)
    entry.address = normalise_address(channel, address)
    Suppression.objects.bulk_create([entry], ignore_conflicts=True)
    if reason == Reason.DEAD_TOKEN:
        Device.objects.filter(tenant_id=tenant_id, token=address).delete()


def lift(tenant_id: int, channel: str, address: str, reason: str) -> None:
    entries = Suppression.objects.filter(tenant_id=tenant_id, channel=channel, reason=reason)
    entries.filter(address__in=stored_forms(channel, address)).delete()


class SuppressionLookup:
    """The suppressions of a batch of (tenant id, address) pairs on one channel, read at once."""

    def __init__(self, channel: str, addresses: Iterable[tuple[int, str]]) -> None:
        self._channel = channel
        self._reasons: dict[tuple[int, str], list[str]] = {}
        pairs = {
            (tenant, form)
            for tenant, address in addresses
            for form in stored_forms(channel, address)
        }
        for row in sql.suppressions(channel, pairs):
            key = (row.tenant_id, stored_forms(channel, row.address)[0])
            self._reasons.setdefault(key, []).append(row.reason)

    def reason(
        self, tenant_id: int, address: str, *, required: bool, marketing: bool = False
    ) -> str:
        """Why the address is suppressed, or "". A complaint does not block a required message."""
        for reason in self._reasons.get((tenant_id, stored_forms(self._channel, address)[0]), ()):
            is_exempt = required and reason == Reason.COMPLAINT
            if not is_exempt and (marketing or reason != Reason.MARKETING_STOP):
                return reason
        return ""
