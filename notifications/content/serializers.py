"""The API's schemas for templates, their versions and their previews."""

from collections.abc import Callable
from typing import Any

from drf_spectacular.utils import extend_schema_serializer
from rest_framework import serializers

from channels_app import push
from channels_app.messages import Channel
from channels_app.models.configs import CHANNEL_CHOICES
from notifications.content.catalogue import NO_LAYOUT, VersionContent, find_template
from notifications.content.layout import PRINTS_CONTENT
from notifications.content.liquid import LiquidError, compile_template
from notifications.content.liquid.attributes import find_unquoted_attribute
from notifications.content.render import parts_of
from notifications.content.samples import SampleSerializer, StoredSampleField
from notifications.content.usage import delete_unless_used, template_users
from notifications.fields import SizeLimitedTextField
from notifications.models import Template, TemplateVersion
from notifications.models.fields import new_id
from tenants.api.fields import KeyField, LocaleField, LocalesField
from tenants.api.serializers import (
    ConfigurationSerializer,
    NestedObjectField,
    SharedSerializerMixin,
    Strict,
)

VERSIONED_FIELDS = ("layout", "default_locale", "content")
TEMPLATE_CHANNELS = [channel.value for channel in Channel if channel != Channel.WEBHOOK]
MAX_DATA_KEYS = 50
MAX_DATA_KEY_LENGTH = 100


class DataField(serializers.DictField):
    """A message's `data`: an object whose values are text."""

    def __init__(self, child: serializers.CharField, why_reserved: Callable[[str], str]) -> None:
        not_text = "A value must be text. Put quotes around it."
        child.error_messages = {**child.error_messages, "invalid": not_text}
        super().__init__(child=child, required=False)
        self.why_reserved = why_reserved

    def run_child_validation(self, data: Any) -> Any:
        if len(data) > MAX_DATA_KEYS:
            raise serializers.ValidationError(f"The limit is {MAX_DATA_KEYS} keys.")
        if not all(0 < len(key) <= MAX_DATA_KEY_LENGTH and key.isprintable() for key in data):
            message = f"A key must have 1 to {MAX_DATA_KEY_LENGTH} printable characters."
            raise serializers.ValidationError(message)
        if errors := {key: why for key in data if (why := self.why_reserved(key))}:
            raise serializers.ValidationError(errors)
        return super().run_child_validation(data)


def _require_text(parts: dict[str, Any]) -> dict[str, Any]:
    if not any(parts.get(part, "").strip() for part in ("subject", "text", "html")):
        raise serializers.ValidationError("Give a subject, text or html.")
    return parts


class ContentSerializer(Strict):
    subject = SizeLimitedTextField("TIDINGS_MAX_RENDERED_BYTES")
    text = SizeLimitedTextField("TIDINGS_MAX_RENDERED_BYTES")
    html = SizeLimitedTextField("TIDINGS_MAX_RENDERED_BYTES")
    url = SizeLimitedTextField("TIDINGS_MAX_RENDERED_BYTES")
    data = DataField(SizeLimitedTextField("TIDINGS_MAX_RENDERED_BYTES"), push.why_reserved)  # type: ignore[assignment]

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        return _require_text(attrs)


class LiquidField(SizeLimitedTextField):
    def __init__(self) -> None:
        super().__init__("TIDINGS_MAX_TEMPLATE_BYTES")

    def to_internal_value(self, data: Any) -> str:
        source = super().to_internal_value(data)
        try:
            compile_template(source, html=self.field_name == "html")
        except LiquidError as error:
            raise serializers.ValidationError(str(error), code=error.code) from None
        if self.field_name == "html" and (name := find_unquoted_attribute(source)):
            raise serializers.ValidationError(
                f'Put quotes around the value of {name}, as in {name}="{{{{ … }}}}". '
                "Without them, a space in the data would start another attribute."
            )
        return source


class TemplatePartsSerializer(Strict):
    subject = LiquidField()
    text = LiquidField()
    html = LiquidField()
    url = LiquidField()


class PushPartsSerializer(TemplatePartsSerializer):
    data = DataField(LiquidField(), push.why_reserved)  # type: ignore[assignment]


class ChannelPartsField(NestedObjectField):
    """The parts that one channel overrides."""

    def __init__(self, channel: str) -> None:
        schema = PushPartsSerializer if channel == Channel.PUSH else TemplatePartsSerializer
        super().__init__(schema, required=False)
        self.channel = channel

    def to_internal_value(self, data: Any) -> Any:
        parts, channel = super().to_internal_value(data), self.channel
        for name, source in parts.items():
            if name not in parts_of(channel):
                raise serializers.ValidationError({name: f"{channel} messages have no {name}."})
            if isinstance(source, str) and not source.strip():
                raise serializers.ValidationError({name: "This may not be blank."})
        return parts


# Client generators give the name TemplateContent to the `content` property of Template.
@extend_schema_serializer(component_name="LocaleContent")
class TemplateContentSerializer(TemplatePartsSerializer):
    def get_fields(self) -> dict[str, Any]:
        return super().get_fields() | {name: ChannelPartsField(name) for name in TEMPLATE_CHANNELS}

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        return _require_text(attrs)


def _layout_error(content: Any) -> str:
    """Why this content cannot be used as a layout, or an empty string if it can."""
    for locale in content:
        _, parts = VersionContent(locale, content).for_channel(locale, Channel.EMAIL)
        for part in [part for part in ("html", "text") if parts.get(part)] or ["html"]:
            if not PRINTS_CONTENT.search(parts.get(part, "")):
                return f"A layout must print {{{{ content }}}}, and {locale}.{part} does not."
    return ""


class TemplateSerializer(ConfigurationSerializer):
    key = KeyField()
    layout = KeyField(required=False, allow_null=True)
    default_locale = LocaleField(required=False)
    content = LocalesField(child=NestedObjectField(TemplateContentSerializer), allow_empty=False)
    sample = StoredSampleField()

    class Meta:
        model = Template
        fields: tuple[str, ...] = (
            "key", "layout", "default_locale", "content", "sample", "version", "created_at",
            "updated_at",
        )  # fmt: skip
        validators: list[Any] = []

    def validate_layout(self, key: str | None) -> str | None:
        if not key or key == NO_LAYOUT:
            return key
        if not (layout := find_template(self.tenant_id, key)):
            raise serializers.ValidationError(f"There is no template called {key}.")
        if error := _layout_error(layout.content):
            raise serializers.ValidationError(error)
        return key

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        content = self.value_after_save(attrs, "content")
        if not self.instance and len(content) == 1:
            attrs.setdefault("default_locale", next(iter(content)))
        if (locale := self.value_after_save(attrs, "default_locale")) not in content:
            message = f"There is no content for {locale}."
            raise serializers.ValidationError({"default_locale": message})
        key = self.value_after_save(attrs, "key")
        wrapped = Template.available_to(self.tenant_id).filter(layout=key).exclude(layout=NO_LAYOUT)
        if (error := _layout_error(content)) and (other := wrapped.first()):
            message = f"{error} It is the layout of {other.key}."
            raise serializers.ValidationError({"content": message})
        return attrs

    def versioned_values(self) -> dict[str, Any]:
        """The values that the versioned fields will have once this change is saved."""
        return {name: self.value_after_save(self.validated_data, name) for name in VERSIONED_FIELDS}

    def save(self, **more: Any) -> Template:
        """Saves the template, and adds a version if a versioned field has changed."""
        versioned = self.versioned_values()
        if self.instance and all(getattr(self.instance, k) == v for k, v in versioned.items()):
            return super().save(**more)
        number = self.value_after_save({}, "version") + 1
        template: Template = super().save(version=number, version_id=new_id(), **more)
        template.versions.create(
            id=template.version_id, tenant_id=self.tenant_id, version=number, **versioned
        )
        return template

    def remove(self, instance: Template) -> None:
        users = template_users(instance, "template")
        wrapped = Template.objects.filter(tenant=instance.tenant, layout=instance.key)
        wrapped = wrapped.exclude(layout=NO_LAYOUT)
        users += [f"template {other.key}" for other in wrapped.exclude(pk=instance.pk)]
        delete_unless_used(instance, users)


class SharedTemplateSerializer(SharedSerializerMixin, TemplateSerializer):
    class Meta(TemplateSerializer.Meta):
        fields = (*TemplateSerializer.Meta.fields, "granted_to")


class TemplateVersionSerializer(serializers.ModelSerializer[TemplateVersion]):
    content = LocalesField(child=NestedObjectField(TemplateContentSerializer))

    class Meta:
        model = TemplateVersion
        fields = ("version", "layout", "default_locale", "content", "created_at")


class RollbackSerializer(Strict):
    version = serializers.IntegerField(min_value=1, max_value=2**31 - 1)


class RenderSerializer(SampleSerializer):
    """Sample data, and a draft's changes to the stored template."""

    channel = serializers.ChoiceField(CHANNEL_CHOICES, required=False)
    locale = LocaleField(required=False)
    required = serializers.BooleanField(required=False)  # type: ignore[assignment]
    layout = KeyField(required=False, allow_null=True)
    default_locale = LocaleField(required=False)
    content = LocalesField(child=NestedObjectField(TemplateContentSerializer), required=False)

    def validate_channel(self, channel: str) -> str:
        if channel not in TEMPLATE_CHANNELS:
            raise serializers.ValidationError("A webhook carries the event, not a template.")
        return channel


class RenderedSerializer(serializers.Serializer[Any]):
    locale = serializers.CharField()
    subject = serializers.CharField(required=False)
    text = serializers.CharField()
    html = serializers.CharField(required=False)
    url = serializers.CharField(required=False)
    data = serializers.DictField(child=serializers.CharField(), required=False)  # type: ignore[assignment]
