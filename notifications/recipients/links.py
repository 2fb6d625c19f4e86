"""Signed links to the preference page. They never expire: people unsubscribe from old mail."""

from dataclasses import dataclass

from django.conf import settings
from django.core import signing

SALT = "preferences"


@dataclass(frozen=True, slots=True)
class Link:
    tenant_id: int
    # A recipient's id, or else a one-off address.
    recipient: str = ""
    address: str = ""
    # What one click turns off: ("categories", name) or ("rules", key).
    scope: tuple[str, str] | None = None


def url(link: Link) -> str:
    parts = [link.tenant_id, link.recipient, link.address, *(link.scope or ())]
    token = signing.Signer(salt=SALT, sep=".").sign_object(parts)
    return f"{settings.TIDINGS_PUBLIC_URL}/preferences/{token}"


def read(token: str) -> Link | None:
    try:
        tenant_id, recipient, address, *scope = signing.Signer(salt=SALT, sep=".").unsign_object(
            token
        )
    except signing.BadSignature:
        return None
    return Link(tenant_id, recipient, address, (scope[0], scope[1]) if scope else None)
