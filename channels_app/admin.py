"""Admin pages for channel configs and for WhatsApp approvals and polls."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from django.contrib import admin
from django.http import HttpRequest

from channels_app.errors import SendError
from channels_app.messages import Channel
from channels_app.models import ChannelConfig, WhatsAppApproval, WhatsAppPoll
from channels_app.providers.base import Provider
from channels_app.providers.registry import providers
from channels_app.setup_panels import config_panels
from channels_app.whatsapp.approvals import manager_class
from channels_app.whatsapp.serializers import WhatsAppSyncSerializer
from channels_app.whatsapp.template_import import import_templates
from tenants.access import Right
from tenants.admin.base import ScopedAdmin
from tenants.admin.controls import Control, PatchGroup, Select, Text
from tenants.admin.display import Panel, badge, table
from tenants.admin.editable import EditableAdmin
from tenants.admin.field_controls import controls_for, secret_control_for
from tenants.admin.operations import Operation
from tenants.api.problems import Problem


def _settings_control(provider: type[Provider], stored: Mapping[str, Any]) -> PatchGroup:
    fields = provider.settings_schema().fields
    children = controls_for(fields)
    generated = provider.new_secrets()
    for name in children:
        if fields[name].write_only:
            children[name] = secret = secret_control_for(fields[name])
            secret.stored = bool(stored.get(name))
            if name in generated and not secret.stored:
                secret.required, secret.help = False, "Leave it blank to generate one."
    return PatchGroup(label=f"Settings for {provider.name}", children=children, required=True)


def _can_list_templates(config: ChannelConfig) -> bool:
    return config.channel == Channel.WHATSAPP and bool(manager_class(config.provider))


class ChannelConfigAdmin(EditableAdmin):
    """`notifications` registers a subclass, which adds the serializers and the test send."""

    deferred_fields = ("settings",)
    list_display = ("key", "owner", "channel", "provider", "source", "app", "rank", "state")
    list_filter = ("channel", "active", "paused")
    search_fields = ("key", "provider")
    detail_fields = ("state", "problem", "problem_at", "updated_at")
    remove_warning = "Its secrets are lost. Its pending deliveries move to another config, or fail."
    help_texts = {
        "key": "Your name for it, such as mail. It cannot be changed.",
        "max_in_flight": "The most sends in progress at one time, across all workers.",
        "rate_limit": "The most messages to send in any period of this length.",
        "retry": "Delays are in seconds. Clear a field to use its default.",
    }
    operations: ClassVar[Sequence[Operation]] = (
        Operation("pause", "Pause", when=lambda config: not config.paused),
        Operation("resume", "Resume", when=lambda config: config.paused),
        Operation("sync", "Import its templates", when=_can_list_templates),
    )

    def choices_before_add(self, request: HttpRequest) -> dict[str, Select]:
        kinds = sorted(kind for kind in providers() if kind[0] != Channel.IN_APP)
        choices = {f"{channel}:{name}": f"{channel}: {name}" for channel, name in kinds}
        question = Select(label="Channel and provider", choices=choices, required=True)
        return super().choices_before_add(request) | {"kind": question}

    def form_values(self, request: HttpRequest, schema: Any) -> dict[str, Any]:
        schema.context["may_edit"] = self.has_change_permission(request, schema.instance)
        values = super().form_values(request, schema)
        if schema.instance:
            return values
        channel, name = request.GET["kind"].split(":", 1)
        limit = providers()[channel, name].max_in_flight
        return values | {"channel": channel, "provider": name, "max_in_flight": limit}

    def adjust_controls(
        self, controls: dict[str, Control], values: dict[str, Any], obj: Any
    ) -> None:
        for name in ("channel", "provider"):
            controls[name] = Text(label=controls[name].label, locked=True)
        provider = providers().get((values["channel"], values["provider"]))
        if provider and provider.settings_schema().fields:
            controls["settings"] = _settings_control(provider, obj.settings if obj else {})
        else:
            del controls["settings"]
        controls["retry"] = PatchGroup(**vars(controls["retry"]))
        if values["channel"] != Channel.WEBHOOK:
            del controls["status_events"]

    def new_secrets(self, saved: Any) -> Mapping[str, str]:
        config, secrets = saved.instance, dict(saved.new_secrets)
        if secrets:
            provider = providers()[config.channel, config.provider]
            url = provider.url_for_vendor(config.callback_url, secrets)
            if any(secret in url for secret in secrets.values()):
                secrets["callback URL with the secret"] = url
        return secrets

    def lead_panels(self, request: HttpRequest, obj: Any) -> list[Panel]:
        return config_panels(obj)

    def state(self, config: ChannelConfig) -> str:
        if not config.active:
            return badge("inactive")
        return badge("paused" if config.paused else "failing" if config.problem else "active")

    def pause(self, request: HttpRequest, config: ChannelConfig, data: Any) -> str:
        return self.set_state(request, config, "paused", paused=True)

    def resume(self, request: HttpRequest, config: ChannelConfig, data: Any) -> str:
        return self.set_state(request, config, "resumed", paused=False)

    def sync(self, request: HttpRequest, config: ChannelConfig, data: Any) -> list[Panel]:
        schema = WhatsAppSyncSerializer(context=self.serializer_context(config.tenant))
        schema.run_validation({"config": config.key})
        try:
            found = import_templates(config, self.author(request, config.tenant))
        except SendError as error:
            raise Problem(424, error.code, str(error)) from None
        return [
            table(part.title(), ["Template"], ([entry] for entry in found[part]))
            for part in ("imported", "skipped")
        ]


@admin.register(WhatsAppApproval)
class WhatsAppApprovalAdmin(ScopedAdmin):
    tenant_path = "template__tenant"
    deferred_fields = ("wording",)
    prefetched_fields = ("config",)
    list_display = ("template", "owner", "config_key", "language", "state", "reason")
    list_filter = ("status",)
    detail_fields = (
        "template", "config_key", "language", "state", "reason", "name", "provider_id", "by_hand",
        "updated_at",
    )  # fmt: skip

    @admin.display(description="Config")
    def config_key(self, approval: WhatsAppApproval) -> str:
        return approval.config.key

    def state(self, approval: WhatsAppApproval) -> str:
        return badge(approval.status)


@admin.register(WhatsAppPoll)
class WhatsAppPollAdmin(ScopedAdmin):
    tenant_path = "config__tenant"
    view_right = Right.OPERATE
    list_display = ("config", "owner", "due_at", "listed_at")
    detail_fields = ("config", "due_at", "listed_at", "lease_until")
