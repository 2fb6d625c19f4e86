"""Channel configs and WhatsApp's records. `notifications` completes and registers configs."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from django.contrib import admin
from django.http import HttpRequest

from channels_app.errors import SendError
from channels_app.messages import Channel
from channels_app.models import ChannelConfig, WhatsAppApproval, WhatsAppPoll
from channels_app.providers.base import Provider
from channels_app.providers.registry import providers
from channels_app.whatsapp.approvals import manager_of
from channels_app.whatsapp.serializers import WhatsAppSyncSerializer
from channels_app.whatsapp.sync import sync
from tenants.access import Right
from tenants.admin.base import ScopedAdmin
from tenants.admin.controls import Control, Patch, Select, Text
from tenants.admin.derive import children_of, secret_for
from tenants.admin.display import Panel, badge, table
from tenants.admin.editable import EditableAdmin
from tenants.admin.operations import Operation
from tenants.api.problems import Problem


def settings_of(provider: type[Provider], stored: Mapping[str, Any]) -> Patch:
    fields = provider.settings_schema().fields
    children = children_of(fields)
    made = provider.made_secrets()
    for name in children:
        if fields[name].write_only:
            children[name] = secret = secret_for(fields[name])
            secret.stored = bool(stored.get(name))
            if name in made and not secret.stored:
                secret.required, secret.help = False, "Leave it blank to have one made."
    return Patch(label=f"Settings for {provider.name}", children=children, required=True)


class ChannelConfigAdmin(EditableAdmin):
    heavy = ("settings",)
    list_display = ("key", "owner", "channel", "provider", "source", "app", "rank", "state")
    list_filter = ("channel", "active", "paused")
    search_fields = ("key", "provider")
    details = ("state", "problem", "problem_at", "callback_url", "updated_at")
    remove_warning = "Its secrets are lost. Its pending deliveries move to another config, or fail."
    hints = {
        "key": "Your name for it, such as mail. It cannot be changed.",
        "max_in_flight": "Sends at once, across all workers.",
        "rate_limit": "At most this many messages in any so many seconds.",
        "retry": "Delays are in seconds.",
    }
    operations: ClassVar[Sequence[Operation]] = (
        Operation("pause", "Pause", when=lambda config: not config.paused),
        Operation("resume", "Resume", when=lambda config: config.paused),
        Operation(
            "sync",
            "Import its templates",
            when=lambda config: config.channel == Channel.WHATSAPP and manager_of(config.provider),
        ),
    )

    def questions(self, request: HttpRequest) -> dict[str, Select]:
        kinds = sorted(kind for kind in providers() if kind[0] != Channel.IN_APP)
        choices = {f"{channel}:{name}": f"{channel}: {name}" for channel, name in kinds}
        ask = Select(label="Channel and provider", choices=choices, required=True)
        return super().questions(request) | {"kind": ask}

    def values(self, request: HttpRequest, schema: Any) -> dict[str, Any]:
        values = super().values(request, schema)
        if schema.instance:
            return values
        channel, name = request.GET["kind"].split(":", 1)
        most = providers()[channel, name].max_in_flight
        return values | {"channel": channel, "provider": name, "max_in_flight": most}

    def refine(self, controls: dict[str, Control], values: dict[str, Any], obj: Any) -> None:
        for name in ("channel", "provider"):
            controls[name] = Text(label=controls[name].label, locked=True)
        provider = providers().get((values["channel"], values["provider"]))
        if provider and provider.settings_schema().fields:
            controls["settings"] = settings_of(provider, obj.settings if obj else {})
        else:
            del controls["settings"]
        if values["channel"] != Channel.WEBHOOK:
            del controls["status_events"]

    def made_secrets(self, saved: Any) -> Mapping[str, str]:
        return dict(saved.made)

    def state(self, config: ChannelConfig) -> str:
        if not config.active:
            return badge("inactive")
        return badge("paused" if config.paused else "failing" if config.problem else "active")

    def pause(self, request: HttpRequest, config: ChannelConfig, data: Any) -> str:
        return self.switch(request, config, "paused", paused=True)

    def resume(self, request: HttpRequest, config: ChannelConfig, data: Any) -> str:
        return self.switch(request, config, "resumed", paused=False)

    def sync(self, request: HttpRequest, config: ChannelConfig, data: Any) -> list[Panel]:
        schema = WhatsAppSyncSerializer(context=self.context(config.tenant))
        schema.run_validation({"config": config.key})
        try:
            found = sync(config, self.author(request, config.tenant))
        except SendError as error:
            raise Problem(424, error.code, str(error)) from None
        return [
            table(part.title(), ["Template"], ([entry] for entry in found[part]))
            for part in ("imported", "skipped")
        ]


@admin.register(WhatsAppApproval)
class WhatsAppApprovalAdmin(ScopedAdmin):
    tenant_path = "template__tenant"
    heavy = ("wording",)
    related = ("config",)
    list_display = ("template", "owner", "config_key", "language", "state", "reason")
    list_filter = ("status",)
    details = (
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
    sees = Right.OPERATE
    list_display = ("config", "owner", "due_at", "listed_at")
    details = ("config", "due_at", "listed_at", "lease_until")
