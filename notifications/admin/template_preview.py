"""Previews an unsaved template with its sample or with real data, and sends it as a test."""

from collections.abc import Callable, Mapping, Sequence
from itertools import islice
from typing import Any

from django.http import QueryDict
from django.utils.html import format_html
from django.utils.text import Truncator
from rest_framework import serializers
from rest_framework.exceptions import APIException, ValidationError

from channels_app.messages import Channel
from notifications.admin import test_events
from notifications.admin.template_sample import format_json, posted_sample
from notifications.content.catalogue import VersionContent
from notifications.content.liquid import LiquidError
from notifications.content.serializers import TEMPLATE_CHANNELS
from notifications.models import Event, Recipient
from notifications.preview import real_samples
from notifications.preview.templates import DIGEST_SIZE, preview, sample_variables
from notifications.preview.variables import LISTED_NAMES, list_variables
from notifications.sql.events import EventRow
from tenants import jsontext
from tenants.admin.controls import Group, Select, Switch, Text
from tenants.admin.display import Panel, facts, link, table, url_of
from tenants.admin.field_controls import label_of
from tenants.api.fields import LocaleField, UuidField
from tenants.api.problems import error_messages
from tenants.api.serializers import Strict
from tenants.models import Tenant
from tenants.profile import profile_of

SAMPLE_RECIPIENT = {"name": "Sample Name"}
MISSING_VARIABLE_HINT = "Give it a value under Sample in the form, or preview an event that has it."
MAX_OFFERED_RECIPIENTS = 20
MAX_VARIABLES_PER_NAME = 300
MAX_VALUE_LENGTH = 60


class OptionsSerializer(Strict):
    """What to preview. None of it is saved."""

    channel = serializers.ChoiceField(TEMPLATE_CHANNELS, default="email")
    locale = LocaleField(default="")
    event = UuidField(default=None)
    recipient = serializers.CharField(max_length=200, default="")
    digest = serializers.BooleanField(default=False)


def _option_controls(has_tenant: bool) -> Group:
    channels = {channel: label_of(channel) for channel in TEMPLATE_CHANNELS if channel != "email"}
    controls: dict[str, Any] = {
        "channel": Select(label="Channel", choices=channels, blank="Email"),
        # The page's script adds the draft's languages.
        "locale": Select(label="Language", choices={}, blank="The recipient's"),
    }
    if has_tenant:
        controls["event"] = Select(label="Event", choices={}, blank="The sample")
        controls["recipient"] = Text(label="A real recipient's id")
    return Group(children=controls | {"digest": Switch(label="As a digest")})


def form_context(tenant: Tenant | None) -> dict[str, Any]:
    options: Any = _option_controls(bool(tenant)).fill("preview", {})
    if tenant is None:
        return {"options": options}
    options.children["event"].choices = {
        event.id: f"{event.type}, {event.created_at:%Y-%m-%d %H:%M:%S}"
        for event in real_samples.recent_events(tenant.pk)
    }
    recipients = Recipient.objects.filter(tenant=tenant).order_by("-pk")
    return {
        "options": options,
        "recipients": recipients.values("key", "name", "email")[:MAX_OFFERED_RECIPIENTS],
        "send_to": Text(label="Send it to", help=test_events.RECIPIENT_HELP).fill("send_to", None),
    }


def preview_panels(
    tenant: Tenant | None, read_draft: Callable[[], VersionContent | None], post: QueryDict
) -> list[Panel]:
    """The sample's variables, and the message or its errors."""
    posted = _option_controls(bool(tenant)).bind("preview", post).value()
    options = OptionsSerializer().run_validation(posted)
    sample = posted_sample(post)
    sample["recipient"] = SAMPLE_RECIPIENT | sample.get("recipient", {})
    events = _real_events(tenant, options) if tenant and options["event"] else []
    if tenant and options["recipient"]:
        sample["recipient"] = _real_recipient(tenant, options["recipient"])
    profile = profile_of(tenant.pk, tenant.version) if tenant else None
    variables = sample_variables(
        profile, sample, options["locale"], events, digest=options["digest"]
    )
    try:
        if template := read_draft():
            content = preview(profile, template, variables, options["channel"], shared=not tenant)
            panels = [_message_panel(content)]
            if tenant and post.get("_preview") == "send":
                panels.append(_send_test(tenant, options, content, post))
        else:
            panels = [Panel("", "Write a subject, text or HTML, and it shows here.")]
    except LiquidError as error:
        hint = MISSING_VARIABLE_HINT if error.code == "missing_variable" else ""
        panels = [Panel("", hint, problems=[str(error)])]
    except APIException as error:
        panels = [Panel("", problems=list(error_messages(error)))]
    return [_variables_panel(variables, events), *panels]


def _real_events(tenant: Tenant, options: Mapping[str, Any]) -> list[EventRow]:
    count = DIGEST_SIZE if options["digest"] else 1
    if not (events := real_samples.load_events(tenant.pk, options["event"], count)):
        raise ValidationError("That event's data is no longer available. Choose another event.")
    return events


def _real_recipient(tenant: Tenant, key: str) -> dict[str, Any]:
    if not (recipient := real_samples.load_recipient(tenant.pk, key)):
        raise ValidationError(f"There is no recipient with the id {key}.")
    return recipient


def _message_panel(content: Mapping[str, Any]) -> Panel:
    fields = {name: content.get(name) for name in ("subject", "url", "data")}
    shown = facts(fields | {"language": content["locale"]})
    return Panel("", facts=shown, texts=[("Text", content["text"])], html=content.get("html", ""))


def _send_test(
    tenant: Tenant, options: Mapping[str, Any], content: Mapping[str, Any], post: QueryDict
) -> Panel:
    parts = {name: part for name, part in content.items() if name != "locale"}
    to = str(post.get("send_to", "")).strip()
    # An erasure would not find real data in a test, so such a test is sent as sensitive, and its
    # content is not kept. An inbox is the exception, because it accepts no sensitive message.
    channel, is_real = options["channel"], bool(options["event"] or options["recipient"])
    sensitive = is_real and channel != Channel.IN_APP
    event_id = test_events.send_content(tenant, channel, to, parts, sensitive=sensitive)
    return Panel("The test is on its way", more=link(url_of(Event, event_id), "See the result"))


def _copy_button(events: Sequence[EventRow]) -> str:
    """The button that fills in the sample from a real event."""
    data = jsontext.loads(events[-1].data) if events else None
    if not isinstance(data, dict):
        return ""
    values = {
        "sample.data": format_json(real_samples.with_made_up_values(data)),
        "sample.type": events[-1].type,
        "sample.source": events[-1].source,
    }
    return format_html(
        '<button type="button" class="t-button small" data-fill="{}">Copy to the sample</button>'
        ' <span class="t-help">with made-up values: real data is not saved.</span>',
        jsontext.dumps(values),
    )


def _variables_panel(variables: Mapping[str, Any], events: Sequence[EventRow]) -> Panel:
    button = '<button type="button" class="t-link" data-variable="{0}">{0}</button>'
    rows: list[tuple[str, str]] = []
    for name in LISTED_NAMES:
        found = list_variables(variables, name)
        listed = islice(found, MAX_VARIABLES_PER_NAME)
        rows += [(format_html(button, path), _describe(value)) for path, value in listed]
        if next(found, None):
            rows.append((f"{name} has more", "…"))
    head = ("Variable (press to insert)", "Value")
    return table("", head, rows, more=_copy_button(events))


def _describe(value: Any) -> str:
    if isinstance(value, list):
        return f"A list of {len(value):,}"
    text = value if isinstance(value, str) else jsontext.dumps(value)
    return Truncator(text).chars(MAX_VALUE_LENGTH)
