"""A tenant's configuration as a file."""

from typing import Any

from notifications.console.as_code import document
from notifications.console.as_code.kinds import CONFIGS, KINDS, TENANT, WHATSAPP, plain
from notifications.recipients import preferences
from notifications.recipients.links import Link
from tenants.models import Tenant


def export(tenant: Tenant, *, channel_configs: bool) -> str:
    sections: dict[str, Any] = {
        "tenant": TENANT.state(tenant),
        "preferences": plain(preferences.stored(Link(tenant.pk))),
    }
    for kind in KINDS:
        if channel_configs or kind is not CONFIGS:
            # Sorted here, because databases collate differently.
            things = sorted(kind.stored(tenant.pk), key=lambda thing: thing.key)
            sections[kind.section] = [kind.shown(kind.state(thing)) for thing in things]
    # An approval belongs to a config's account.
    for template in () if channel_configs else sections[WHATSAPP.section]:
        del template["approved"]
    return document.dump(sections)
