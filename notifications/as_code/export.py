"""Exports a tenant's configuration as YAML."""

from typing import Any

from notifications.as_code import document
from notifications.as_code.kinds import CONFIGS, KINDS, TENANT, WHATSAPP, normalise
from notifications.recipients import preferences
from notifications.recipients.preferences import PreferenceOwner
from tenants.models import Tenant

# These differ between staging and production. A promoted `test_mode` would silently stop
# production's messages, and a promoted `retention_days` would delete its history.
INSTALL_SETTINGS = (
    "test_mode", "test_allow", "allowed_origins", "retention_days", "rate_limit", "daily_caps",
)  # fmt: skip


def export(tenant: Tenant, *, channel_configs: bool) -> str:
    sections: dict[str, Any] = {
        "tenant": TENANT.state(tenant),
        "preferences": normalise(preferences.load_choices(PreferenceOwner(tenant.pk))),
    }
    for kind in KINDS:
        if channel_configs or kind is not CONFIGS:
            # Sorted here, because databases collate differently.
            rows = sorted(kind.rows(tenant.pk), key=lambda row: row.key)
            sections[kind.section] = [kind.redact(kind.state(row)) for row in rows]
    if not channel_configs:
        for name in INSTALL_SETTINGS:
            del sections["tenant"][name]
        # An approval belongs to a channel config.
        for template in sections[WHATSAPP.section]:
            del template["approved"]
    return document.dump(sections)
