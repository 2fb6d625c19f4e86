"""Signed links to the preference page. They never expire: people unsubscribe from old mail."""

from dataclasses import dataclass
from functools import cache

from django.conf import settings
from django.core import signing

from channels_app.messages import Channel
from notifications.recipients.people import channels_of
from notifications.recipients.preferences import PreferenceOwner

SALT = "preferences"


@dataclass(frozen=True, slots=True)
class PreferenceLink(PreferenceOwner):
    """The owner as a link names them. A recipient's link in an email also has that address."""

    # What one click turns off: ("categories", name) or ("rules", key).
    scope: tuple[str, str] | None = None
    # The recipient's `link_nonce`.
    nonce: str = ""

    @property
    def one_click_channels(self) -> list[str]:
        return [Channel.EMAIL.value] if self.recipient else channels_of(self.address)


@cache
def _signer() -> signing.Signer:
    return signing.Signer(salt=SALT, sep=".")


def url(link: PreferenceLink) -> str:
    parts = [link.tenant_id, link.recipient, link.address, *(link.scope or ("", "")), link.nonce]
    token = _signer().sign_object(parts)
    return f"{settings.TIDINGS_PUBLIC_URL}/preferences/{token}"


def parse_token(token: str) -> PreferenceLink | None:
    try:
        parts = _signer().unsign_object(token)
    except signing.BadSignature:
        return None
    return _from_parts(*parts)


def _from_parts(
    tenant_id: int, recipient: str, address: str, kind: str = "", name: str = "", nonce: str = ""
) -> PreferenceLink:
    """The defaults are for tokens from 0.2.0, which end after the address or after the scope."""
    return PreferenceLink(tenant_id, recipient, address, (kind, name) if kind else None, nonce)
