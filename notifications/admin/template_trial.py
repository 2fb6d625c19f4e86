"""Beside the template editor: the draft on sample data, and a test send of it."""

from typing import Any

from django.http import QueryDict

from notifications.admin import sending
from notifications.content.catalogue import Version
from notifications.content.liquid import LiquidError
from notifications.content.preview import preview
from notifications.content.serializers import VERSIONED, WORDED_CHANNELS, SampleSerializer
from notifications.models import Event
from tenants.admin.controls import Group, Loose, Select, Text
from tenants.admin.display import Panel, facts, link, url_of
from tenants.api.problems import Problem
from tenants.models import Tenant
from tenants.profile import profile_of

SAMPLE = {"channel": "email", "name": "Sample Name", "data": {}}


def sample_box() -> Group:
    channels = {channel: channel for channel in WORDED_CHANNELS}
    children: dict[str, Any] = {
        "channel": Select(label="Channel", choices=channels),
        "locale": Text(label="Language"),
        "name": Text(label="Recipient's name"),
        "data": Loose(label="Event's data", lines=3, help='As JSON, such as {"order": 1042}.'),
    }
    return Group(children=children).show("sample", SAMPLE)


def recipient_box() -> Text:
    return Text(label="Send it to", help=sending.WHO).show("send_to", None)


def draft_of(typed: dict[str, Any]) -> dict[str, Any]:
    return {"layout": None} | {k: typed[k] for k in VERSIONED if k in typed}


def try_out(tenant: Tenant | None, template: Version, post: QueryDict) -> list[Panel]:
    typed = sample_box().take("sample", post).value() or {}
    typed["recipient"] = {"name": typed.pop("name")} if "name" in typed else {}
    sample = SampleSerializer().run_validation(typed)
    profile = profile_of(tenant.pk, tenant.version) if tenant else None
    try:
        content = preview(profile, template, sample, shared=tenant is None)
    except LiquidError as error:
        raise Problem(422, error.code, str(error)) from None
    said = {name: content.get(name) for name in ("subject", "url")}
    shown = Panel(
        "",
        facts=facts(said | {"language": content.pop("locale")}),
        texts=[("Text", content["text"])],
        html=content.get("html", ""),
    )
    if not (tenant and post.get("_trial") == "send"):
        return [shown]
    to = str(post.get("send_to", "")).strip()
    event_id = sending.send_content(tenant, sample.get("channel", "email"), to, content)
    follow = link(url_of(Event, event_id), "See what became of it")
    return [Panel("The test is on its way", more=follow), shown]
