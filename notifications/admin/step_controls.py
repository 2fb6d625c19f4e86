"""The controls for a rule's steps: what each channel uses, and what the tenant can pick."""

from collections import defaultdict
from collections.abc import Iterable

from channels_app.messages import Channel
from channels_app.models import ChannelConfig, WhatsAppTemplate
from notifications.admin.step_summary import summarise_step
from notifications.models import Template
from notifications.routing.step_serializers import EMAIL_FIELDS, StepSerializer
from tenants.admin.controls import Control, Group, Picker, Rows
from tenants.admin.field_controls import controls_for
from tenants.models.shared import Shareable

TIMING_FIELDS = ("delay", "unless", "fallback_after", "digest", "throttle")
HELP_TEXTS = {
    "app": "Only this app's configs and devices.",
    "parameters": "Liquid for each variable of the template, such as {{ data.order }} for 1.",
    "fallback_after": "How long an earlier step may try. By default half the TTL, and at most"
    " 5 minutes.",
    "digest": "Combines events into one message. Give either a window or a time.",
    "throttle": "The most messages that one person gets from this step in any period.",
}
DIGEST_HELP_TEXTS = {
    "window": "How long it gathers events after the first.",
    "at": "In the recipient's time zone, such as 09:00 or Monday 09:00.",
    "max_events": "How many events the template gets. By default 100.",
}


def _keys(model: type[Shareable], tenant_id: int) -> list[str]:
    return sorted(set(model.available_to(tenant_id).values_list("key", flat=True)))


def _choices(keys: Iterable[str]) -> dict[str, str]:
    return {key: key for key in keys}


def _channels_except(unused: Channel) -> list[str]:
    return [channel for channel in Channel if channel != unused]


def steps_control(tenant_id: int) -> Rows:
    templates, whatsapp_templates = _keys(Template, tenant_id), _keys(WhatsAppTemplate, tenant_id)
    configs = ChannelConfig.available_to(tenant_id).filter(active=True).order_by("key")
    config_channels = defaultdict(list)
    # Devices belong to apps. On the other channels, an app only selects among configs.
    app_channels = {Channel.PUSH.value}
    for key, channel, app in configs.values_list("key", "channel", "app"):
        config_channels[key].append(channel)
        if app:
            app_channels.add(channel)

    def step_control() -> Control:
        fields = controls_for(StepSerializer().fields)
        pickers: dict[str, Control] = {
            "whatsapp_template": Picker(
                label="WhatsApp template",
                choices=_choices(whatsapp_templates),
                blank="None: free text",
                help="Without one, a message reaches only people who wrote in the last 24 hours.",
                shown_if={"channel": [Channel.WHATSAPP]},
            ),
            "template": Picker(
                label="Template",
                choices=_choices(templates),
                blank="None: list the event's data",
                shown_if={"channel": _channels_except(Channel.WEBHOOK), "whatsapp_template": [""]},
            ),
            "config": Picker(
                label="Config",
                choices=_choices(config_channels),
                blank="Automatic",
                shown_if={"channel": _channels_except(Channel.IN_APP)},
                filtered_by="channel",
                filter_values=config_channels,
            ),
        }
        fields["app"].shown_if = {"channel": sorted(app_channels)}
        fields["parameters"].shown_if = {"whatsapp_template": whatsapp_templates}
        fields["fallback_after"].shown_if = {"unless": ["sent"]}
        for name in EMAIL_FIELDS:
            fields[name] = fields.pop(name)
            fields[name].section, fields[name].shown_if = "Email", {"channel": [Channel.EMAIL]}
        for name in TIMING_FIELDS:
            fields[name] = fields.pop(name)
            fields[name].section = "Timing"
        _set_help(fields, HELP_TEXTS)
        if isinstance(digest := fields["digest"], Group):
            _set_help(digest.children, DIGEST_HELP_TEXTS)
        others = {name: control for name, control in fields.items() if name not in pickers}
        return Group(children={"channel": fields["channel"]} | pickers | others)

    return Rows(
        label="Steps",
        help="Each step sends on one channel.",
        required=True,
        make=step_control,
        summarise=summarise_step,
        noun="step",
        empty=[],
    )


def _set_help(controls: dict[str, Control], texts: dict[str, str]) -> None:
    for name, text in texts.items():
        controls[name].help = text
