"""Admin panels that say what to do next at a vendor, and whether the vendor has called."""

from collections.abc import Iterator, Sequence

from django.utils.html import format_html

from channels_app.messages import Channel
from channels_app.models import ChannelConfig, WhatsAppTemplate
from channels_app.models.calls import ReceivesCalls
from channels_app.providers.registry import providers
from channels_app.transport.addresses import is_public_url
from channels_app.whatsapp.manager import ApprovalStatus
from tenants.admin.display import Panel, badge, facts, format_value, link, url_of

MAX_CONFIG_PANELS = 5
LOCAL_URL_NOTE = (
    "A service on the internet cannot reach the URL below. An operator must set TIDINGS_PUBLIC_URL"
    " to this server's public address."
)
APPROVAL_STEPS = {
    ApprovalStatus.NEW: "Tidings submits it to the provider within a few seconds, so you need not"
    " create it there. If it stays new, Approvals below gives the reason.",
    ApprovalStatus.PENDING: "Wait for WhatsApp's review. Tidings keeps checking, and messages that"
    " use the template wait meanwhile.",
    ApprovalStatus.REJECTED: "WhatsApp rejected it, for the reason under Approvals below. Change"
    " the text and save, to submit it again.",
    ApprovalStatus.PAUSED: "WhatsApp has paused it. Check its quality rating in WhatsApp Manager.",
    ApprovalStatus.UNAVAILABLE: "Tidings cannot submit it through a config under Approvals below."
    " Have it approved in that provider's own console, then add it under Approved elsewhere.",
}


def setup_panel(title: str, row: ReceivesCalls, steps: Sequence[str], url: str) -> Panel:
    calls = {"first call": badge("none yet", "wait")}
    if row.first_call_at:
        received = badge("received", "good")
        calls["first call"] = format_html("{} {}", received, format_value(row.first_call_at))
    if row.refused_at:
        refused = badge("refused", "bad")
        calls["latest refused call"] = format_html("{} {}", refused, format_value(row.refused_at))
        calls["why it was refused"] = row.refusal
    return Panel(
        title,
        note="" if row.first_call_at or is_public_url(url) else LOCAL_URL_NOTE,
        facts=facts(calls),
        steps=steps,
        steps_done=bool(row.first_call_at),
        copyable=[("URL", url)],
        more="" if row.first_call_at else link("", "Check again"),
    )


def config_panels(config: ChannelConfig) -> list[Panel]:
    provider = providers().get((config.channel, config.provider))
    if not (provider and provider.has_callbacks()):
        return []
    url = provider.url_for_vendor(config.callback_url, {})
    return [setup_panel(f"Receipts for {config.key}", config, provider.setup_steps, url)]


def whatsapp_template_panels(template: WhatsAppTemplate) -> list[Panel]:
    """The template's next steps, and the set-up of the configs that receive its approvals."""
    active = {"channel": Channel.WHATSAPP, "active": True}
    has_config = ChannelConfig.available_to(template.tenant_id).filter(**active).exists()
    # Not the shared configs, whose URLs a tenant may not see.
    own = ChannelConfig.objects.filter(tenant=template.tenant_id, **active)
    configs = own.order_by("key")[:MAX_CONFIG_PANELS]
    return [
        Panel("Next steps", steps=list(_template_steps(template, has_config))),
        *(panel for config in configs for panel in config_panels(config)),
    ]


def _template_steps(template: WhatsAppTemplate, has_config: bool) -> Iterator[str]:
    if not has_config:
        url = url_of(ChannelConfig)
        yield format_html("Add a WhatsApp config in {}.", link(url, "Channel configs"))
    statuses = {approval.status for approval in template.approvals.all()} or {ApprovalStatus.NEW}
    if ApprovalStatus.NEW in statuses:
        statuses.add(ApprovalStatus.PENDING)
    yield from (step for status, step in APPROVAL_STEPS.items() if status in statuses)
    yield "To send it, pick it in a rule's WhatsApp step, and give each variable a parameter."
