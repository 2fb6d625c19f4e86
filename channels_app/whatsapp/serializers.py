"""Serializers for WhatsApp templates, their content, their approvals and their import."""

from typing import Any

from rest_framework import serializers

from channels_app.messages import Channel
from channels_app.models import ChannelConfig, WhatsAppApproval, WhatsAppTemplate
from channels_app.models.whatsapp import Category
from channels_app.providers.base import regex_field
from channels_app.whatsapp import approvals
from channels_app.whatsapp import wording as wordings
from channels_app.whatsapp.manager import ApprovalStatus
from tenants.api.fields import KeyField, LocaleField, LocalesField
from tenants.api.serializers import ConfigurationSerializer, NestedObjectField, Strict

# The required and the optional fields of each type of header or button.
_FIELDS_BY_TYPE = {
    "text": ({"text"}, {"example"}),
    **{kind: ({"example"}, {"url"}) for kind in wordings.MEDIA_TYPES},
    "url": ({"text", "url"}, {"example"}),
    "phone": ({"text", "phone"}, set()),
    "quick_reply": ({"text"}, set()),
    "copy_code": ({"text"}, set()),
}


def _url_field() -> serializers.RegexField:
    pattern = r"^https?://[A-Za-z0-9.-]+(:\d{1,5})?([/?]\S*)?\Z"
    message = "Enter a URL that starts with https://, with no variable in its host."
    return regex_field(pattern, message, max_length=2000, required=False)


class _PartSerializer(Strict):
    url = _url_field()
    example = serializers.CharField(max_length=2000, required=False)

    def validate(self, attrs: dict[str, str]) -> dict[str, str]:
        required, optional = _FIELDS_BY_TYPE[attrs["type"]]
        names = wordings.variables(wordings.variable_text(attrs))
        if len(names) > 1:
            raise serializers.ValidationError("A header or a button takes one variable at most.")
        if missing := (required | ({"example"} if names else set())) - set(attrs):
            raise serializers.ValidationError(dict.fromkeys(missing, "This field is required."))
        if extra := set(attrs) - required - optional - {"type"}:
            raise serializers.ValidationError(dict.fromkeys(extra, "This type does not take it."))
        return attrs


class WhatsAppHeaderSerializer(_PartSerializer):
    type = serializers.ChoiceField(("text", *wordings.MEDIA_TYPES))
    text = serializers.CharField(max_length=60, required=False)

    def validate(self, attrs: dict[str, str]) -> dict[str, str]:
        attrs = super().validate(attrs)
        if attrs["type"] in wordings.MEDIA_TYPES:
            try:
                _url_field().run_validation(attrs["example"])
            except serializers.ValidationError as error:
                raise serializers.ValidationError({"example": error.detail}) from None
        return attrs


class WhatsAppButtonSerializer(_PartSerializer):
    type = serializers.ChoiceField(("url", "quick_reply", "phone", "copy_code"))
    text = serializers.CharField(max_length=25)
    phone = serializers.RegexField(r"^\+?\d{3,19}\Z", required=False)


# The content in one language. WhatsApp's review checks what this does not.
class WhatsAppWordingSerializer(Strict):
    body = serializers.CharField(max_length=1024)
    examples = serializers.DictField(child=serializers.CharField(max_length=1024), required=False)
    header = WhatsAppHeaderSerializer(required=False)
    footer = serializers.CharField(max_length=60, required=False)
    buttons = serializers.ListField(child=WhatsAppButtonSerializer(), max_length=10, required=False)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        names, examples = wordings.variables(attrs["body"]), attrs.get("examples", {})
        if attrs["body"].count("{{") != len(wordings.VARIABLE.findall(attrs["body"])):
            message = "Write variables as {{1}} or {{day}}. Liquid goes in a step's parameters."
            raise serializers.ValidationError({"body": message})
        attrs["body"] = wordings.VARIABLE.sub(r"{{\1}}", attrs["body"])
        # For a variable with no example, WhatsApp's reviewer sees its name.
        attrs["examples"] = {name: examples.get(name, name) for name in names}
        is_auth = wordings.is_authentication(attrs)
        if is_auth and (names != ["1"] or "header" in attrs or attrs["buttons"][1:]):
            raise serializers.ValidationError(
                "A copy_code button goes with a body whose one variable is {{1}}, and nothing else."
            )
        return wordings.without_blanks(**attrs)


class OwnConfigField(KeyField):
    """The key of one of the caller's own WhatsApp configs.

    Only the operator may name a shared config, whose account holds other tenants' templates.
    """

    def run_validation(self, *data: Any) -> Any:
        key = super().run_validation(*data)
        own_configs = ChannelConfig.objects.filter(tenant_id=self.context["tenant_id"])
        if not (config := own_configs.filter(channel=Channel.WHATSAPP, key=key).first()):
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
        manager = approvals.manager_class(attrs["config"].provider)
        if manager and manager.sends_by_id and "provider_id" not in attrs:
            raise serializers.ValidationError({"provider_id": "This provider sends by id."})
        return attrs


class WhatsAppApprovalSerializer(serializers.ModelSerializer[WhatsAppApproval]):
    config = serializers.CharField(source="config.key")
    tenant = serializers.CharField(
        source="config.tenant.slug", allow_null=True, help_text="Null for a shared config."
    )

    class Meta:
        model = WhatsAppApproval
        fields = (
            "config", "tenant", "language", "status", "reason", "name", "provider_id", "category",
            "by_hand", "updated_at",
        )  # fmt: skip


class BaseTemplateSerializer(ConfigurationSerializer):
    key = regex_field(r"^[a-z0-9_]+\Z", "Use lower-case letters, digits and '_'.", max_length=100)
    default_locale = LocaleField(required=False)
    content = LocalesField(child=NestedObjectField(WhatsAppWordingSerializer), allow_empty=False)
    approved = NestedObjectField(
        WhatsAppRecordSerializer,
        many=True,
        required=False,
        write_only=True,
        help_text="Approvals obtained outside Tidings. They replace those recorded before.",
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
            raise serializers.ValidationError("This key is reserved for the sync action.")
        return super().validate_key(key)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        content = self.value_after_save(attrs, "content")
        if not self.instance and len(content) == 1:
            attrs.setdefault("default_locale", next(iter(content)))
        if (default := self.value_after_save(attrs, "default_locale")) not in content:
            message = f"There is no content for {default}."
            raise serializers.ValidationError({"default_locale": message})
        for record in attrs.get("approved", ()):
            if (language := record.setdefault("language", default)) not in content:
                message = f"There is no content for {language}."
                raise serializers.ValidationError({"approved": message})
        is_auth = self.value_after_save(attrs, "category") == Category.AUTHENTICATION
        if any(wordings.is_authentication(wording) != is_auth for wording in content.values()):
            message = "An authentication template has a copy_code button, and no other kind does."
            raise serializers.ValidationError({"category": message})
        return attrs

    def create(self, validated_data: Any) -> Any:
        records = validated_data.pop("approved", ())
        template = super().create(validated_data)
        _record_approvals(template, records)
        return template

    def update(self, instance: WhatsAppTemplate, validated_data: Any) -> Any:
        records = validated_data.pop("approved", None)
        content, category = instance.content, instance.category
        super().update(instance, validated_data)
        _reset_approvals(instance, content, category)
        if records is not None:
            instance.approvals.filter(by_hand=True).delete()
            _record_approvals(instance, records)
        return instance


def _record_approvals(template: WhatsAppTemplate, records: list[dict[str, Any]]) -> None:
    for record in records:
        fields = {
            "status": ApprovalStatus.APPROVED,
            "by_hand": True,
            "name": record.get("name", template.key),
            "provider_id": record.get("provider_id", ""),
            "wording": template.content[record["language"]],
        }
        approvals.set_approval(template, record["config"], record["language"], fields)


def _reset_approvals(
    template: WhatsAppTemplate, old_content: dict[str, Any], old_category: str
) -> None:
    """Delete the approvals that an edit made invalid, so that the template is submitted again."""
    template.approvals.exclude(language__in=list(template.content)).delete()
    for language, wording in template.content.items():
        if wording != old_content.get(language):
            template.approvals.filter(language=language, by_hand=False).delete()
            template.approvals.filter(language=language).update(wording=wording)
    if template.category != old_category:
        template.approvals.filter(status__in=(ApprovalStatus.NEW, ApprovalStatus.REJECTED)).delete()


class WhatsAppSyncSerializer(Strict):
    config = OwnConfigField(write_only=True)
    imported = serializers.ListField(child=serializers.DictField(), read_only=True)
    skipped = serializers.ListField(child=serializers.DictField(), read_only=True)

    def validate_config(self, config: ChannelConfig) -> ChannelConfig:
        if not approvals.manager_class(config.provider):
            raise serializers.ValidationError(f"{config.provider} cannot list its templates.")
        return config
