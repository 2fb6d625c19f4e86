"""The schema of a WhatsApp template."""

from typing import Any

from rest_framework import serializers

from channels_app.messages import Channel
from channels_app.models import ChannelConfig, WhatsAppApproval, WhatsAppTemplate
from channels_app.models.whatsapp import Category
from channels_app.whatsapp import approvals
from channels_app.whatsapp.manager import Status
from channels_app.whatsapp.schema import WhatsAppWordingSerializer
from channels_app.whatsapp.wording import is_code
from tenants.api.fields import KeyField, LocaleField, LocalesField
from tenants.api.serializers import Configuration, Strict, Whole


def _name(**options: Any) -> serializers.RegexField:
    messages = {"invalid": "Use lower-case letters, digits and '_'."}
    return serializers.RegexField(r"^[a-z0-9_]+\Z", error_messages=messages, **options)


class OwnConfigField(KeyField):
    """A shared config's account holds other tenants' templates, so only the operator names it."""

    def run_validation(self, *data: Any) -> Any:
        key = super().run_validation(*data)
        own = ChannelConfig.objects.filter(tenant_id=self.context["tenant_id"])
        if not (config := own.filter(channel=Channel.WHATSAPP, key=key).first()):
            raise serializers.ValidationError(f"You have no WhatsApp config called {key}.")
        return config


class WhatsAppRecordSerializer(Strict):
    config = OwnConfigField()
    language = LocaleField(required=False, help_text="Default: the template's default_locale.")
    name = serializers.RegexField(
        r"^[\w.-]+\Z", max_length=512, required=False, help_text="Default: the template's key."
    )
    provider_id = serializers.CharField(max_length=100, required=False)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        manager = approvals.manager_of(attrs["config"].provider)
        if manager and manager.sends_by_id and "provider_id" not in attrs:
            raise serializers.ValidationError({"provider_id": "This provider sends by id."})
        return attrs


class WhatsAppApprovalSerializer(serializers.ModelSerializer[WhatsAppApproval]):
    config = serializers.CharField(source="config.key")
    tenant = serializers.CharField(
        source="config.tenant.slug", allow_null=True, help_text="Whose config; null if shared."
    )

    class Meta:
        model = WhatsAppApproval
        fields = (
            "config", "tenant", "language", "status", "reason", "name", "provider_id", "by_hand",
            "updated_at",
        )  # fmt: skip


class WhatsAppTemplateSchema(Configuration):
    key = _name(max_length=100)
    default_locale = LocaleField(required=False)
    content = LocalesField(child=Whole(WhatsAppWordingSerializer), allow_empty=False)
    approved = Whole(
        WhatsAppRecordSerializer,
        many=True,
        required=False,
        write_only=True,
        help_text="Approvals got elsewhere. They replace those recorded before.",
    )
    approvals = WhatsAppApprovalSerializer(many=True, read_only=True)

    class Meta:
        model = WhatsAppTemplate
        fields: tuple[str, ...] = (
            "key", "category", "default_locale", "content", "approved", "approvals", "created_at",
            "updated_at",
        )  # fmt: skip
        validators: list[Any] = []

    def validate_key(self, key: str) -> str:
        if key == "sync":
            raise serializers.ValidationError("This key names the sync action.")
        return super().validate_key(key)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        content = self.current(attrs, "content")
        if not self.instance and len(content) == 1:
            attrs.setdefault("default_locale", next(iter(content)))
        default = self.current(attrs, "default_locale")
        if default not in content:
            raise serializers.ValidationError(
                {"default_locale": f"There is no content for {default}."}
            )
        for record in attrs.get("approved", ()):
            if (language := record.setdefault("language", default)) not in content:
                raise serializers.ValidationError(
                    {"approved": f"There is no content for {language}."}
                )
        authenticates = self.current(attrs, "category") == Category.AUTHENTICATION
        if any(is_code(wording) != authenticates for wording in content.values()):
            message = "An authentication template has a copy_code button, and no other kind does."
            raise serializers.ValidationError({"category": message})
        return attrs

    def create(self, validated_data: Any) -> Any:
        records = validated_data.pop("approved", ())
        template = super().create(validated_data)
        _record(template, records)
        return template

    def update(self, instance: WhatsAppTemplate, validated_data: Any) -> Any:
        records = validated_data.pop("approved", None)
        content, category = instance.content, instance.category
        super().update(instance, validated_data)
        _withdraw(instance, content, category)
        if records is not None:
            instance.approvals.filter(by_hand=True).delete()
            _record(instance, records)
        return instance


def _record(template: WhatsAppTemplate, records: list[dict[str, Any]]) -> None:
    for record in records:
        fields = {
            "status": Status.APPROVED,
            "by_hand": True,
            "name": record.get("name", template.key),
            "provider_id": record.get("provider_id", ""),
            "wording": template.content[record["language"]],
        }
        approvals.put(template, record["config"], record["language"], fields)


def _withdraw(template: WhatsAppTemplate, old_content: dict[str, Any], old_category: str) -> None:
    """An approval is of exact words: drop those that an edit outdates, and they are sought anew."""
    template.approvals.exclude(language__in=list(template.content)).delete()
    for language, wording in template.content.items():
        if wording != old_content.get(language):
            template.approvals.filter(language=language, by_hand=False).delete()
            template.approvals.filter(language=language).update(wording=wording)
    if template.category != old_category:
        template.approvals.filter(status__in=(Status.NEW, Status.REJECTED)).delete()


class WhatsAppSyncSerializer(Strict):
    config = OwnConfigField(write_only=True)
    imported = serializers.ListField(child=serializers.DictField(), read_only=True)
    skipped = serializers.ListField(child=serializers.DictField(), read_only=True)

    def validate_config(self, config: ChannelConfig) -> ChannelConfig:
        if not approvals.manager_of(config.provider):
            raise serializers.ValidationError(f"{config.provider} cannot list its templates.")
        return config
