from typing import Any

from rest_framework import serializers

from channels_app.messages import Channel
from channels_app.models.configs import CHANNELS
from notifications.content.catalogue import NO_LAYOUT, Version, named
from notifications.content.layout import PRINTS_CONTENT
from notifications.content.liquid import LiquidError, compile_template
from notifications.content.render import carried
from notifications.content.usage import delete_unless_used, rules_naming
from notifications.intake.serializers import ContentSerializer, ObjectField, TextField
from notifications.models import Template, TemplateVersion
from notifications.models.fields import new_id
from tenants.api.fields import KeyField, LocaleField, LocalesField, TimezoneField
from tenants.api.serializers import Configuration, Shared, Strict, Whole


class LiquidField(TextField):
    def __init__(self) -> None:
        super().__init__("TIDINGS_MAX_TEMPLATE_BYTES")

    def to_internal_value(self, data: Any) -> str:
        source = super().to_internal_value(data)
        try:
            compile_template(source, html=self.field_name == "html")
        except LiquidError as error:
            raise serializers.ValidationError(str(error), code=error.code) from None
        return source


VERSIONED = ("layout", "default_locale", "content")
WORDED_CHANNELS = [channel.value for channel in Channel if channel != Channel.WEBHOOK]


class TemplatePartsSerializer(Strict):
    subject = LiquidField()
    text = LiquidField()
    html = LiquidField()
    url = LiquidField()


class ChannelParts(Whole):
    """What a channel says differently. The field's name is the channel."""

    def __init__(self) -> None:
        super().__init__(TemplatePartsSerializer, required=False)

    def to_internal_value(self, data: Any) -> Any:
        parts, channel = super().to_internal_value(data), str(self.field_name)
        for name, source in parts.items():
            if name not in carried(channel):
                raise serializers.ValidationError({name: f"{channel} messages have no {name}."})
            if not source.strip():
                raise serializers.ValidationError({name: "This may not be blank."})
        return parts


class TemplateContentSerializer(TemplatePartsSerializer, ContentSerializer):  # type: ignore[misc]
    def get_fields(self) -> dict[str, Any]:
        return super().get_fields() | {channel: ChannelParts() for channel in WORDED_CHANNELS}


def _unfit_as_layout(content: Any) -> str:
    """Why this content would lose the message that it wraps, if it would."""
    for locale in content:
        _, parts = Version(locale, content).for_channel(locale, Channel.EMAIL)
        for part in [part for part in ("html", "text") if parts.get(part)] or ["html"]:
            if not PRINTS_CONTENT.search(parts.get(part, "")):
                return f"A layout must print {{{{ content }}}}, and {locale}.{part} does not."
    return ""


class TemplateSerializer(Configuration):
    key = KeyField()
    layout = KeyField(required=False, allow_null=True)
    default_locale = LocaleField(required=False)
    content = LocalesField(child=Whole(TemplateContentSerializer), allow_empty=False)

    class Meta:
        model = Template
        fields: tuple[str, ...] = (
            "key", "layout", "default_locale", "content", "version", "created_at", "updated_at",
        )  # fmt: skip
        validators: list[Any] = []

    def validate_layout(self, key: str | None) -> str | None:
        if not key or key == NO_LAYOUT:
            return key
        if not (layout := named(self.tenant_id, key)):
            raise serializers.ValidationError(f"There is no template called {key}.")
        if why := _unfit_as_layout(layout.content):
            raise serializers.ValidationError(why)
        return key

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        content = self.current(attrs, "content")
        if not self.instance and len(content) == 1:
            attrs.setdefault("default_locale", next(iter(content)))
        if (locale := self.current(attrs, "default_locale")) not in content:
            raise serializers.ValidationError(
                {"default_locale": f"There is no content for {locale}."}
            )
        wrapped = Template.serving(self.tenant_id).filter(layout=self.current(attrs, "key"))
        if (why := _unfit_as_layout(content)) and (
            user := wrapped.exclude(layout=NO_LAYOUT).first()
        ):
            raise serializers.ValidationError({"content": f"{why} It is the layout of {user.key}."})
        return attrs

    def wording(self) -> dict[str, Any]:
        """What a version holds, once this change is saved."""
        return {name: self.current(self.validated_data, name) for name in VERSIONED}

    def save(self, **more: Any) -> Template:
        """Each change of wording is a new version."""
        versioned = self.wording()
        if self.instance and all(getattr(self.instance, k) == v for k, v in versioned.items()):
            return super().save(**more)
        number = self.current({}, "version") + 1
        template: Template = super().save(version=number, version_id=new_id(), **more)
        template.versions.create(
            id=template.version_id, tenant_id=self.tenant_id, version=number, **versioned
        )
        return template

    def remove(self, instance: Template) -> None:
        users = rules_naming(instance, "template")
        wrapped = Template.objects.filter(tenant=instance.tenant, layout=instance.key)
        wrapped = wrapped.exclude(layout=NO_LAYOUT)
        users += [f"template {other.key}" for other in wrapped.exclude(pk=instance.pk)]
        delete_unless_used(instance, users)


class SharedTemplateSerializer(Shared, TemplateSerializer):
    class Meta(TemplateSerializer.Meta):
        fields = (*TemplateSerializer.Meta.fields, "granted_to")


class TemplateVersionSerializer(serializers.ModelSerializer[TemplateVersion]):
    content = LocalesField(child=Whole(TemplateContentSerializer))

    class Meta:
        model = TemplateVersion
        fields = ("version", "layout", "default_locale", "content", "created_at")


class RollbackSerializer(Strict):
    version = serializers.IntegerField(min_value=1, max_value=2**31 - 1)


class SampleRecipientSerializer(Strict):
    id = serializers.CharField(max_length=200, required=False)
    name = serializers.CharField(max_length=200, required=False)
    email = serializers.CharField(max_length=254, required=False)
    phone = serializers.CharField(max_length=32, required=False)
    locale = LocaleField(required=False)
    timezone = TimezoneField(required=False)
    data = ObjectField(required=False)  # type: ignore[assignment]


class SampleSerializer(Strict):
    channel = serializers.ChoiceField(CHANNELS, required=False)
    locale = LocaleField(required=False)
    type = serializers.CharField(max_length=200, required=False)
    source = serializers.CharField(max_length=200, required=False)  # type: ignore[assignment]
    data = ObjectField(required=False)  # type: ignore[assignment]
    events = serializers.ListField(
        child=ObjectField(), max_length=1000, required=False, help_text="A digest's events' data."
    )
    recipient = SampleRecipientSerializer(required=False)
    required = serializers.BooleanField(required=False)  # type: ignore[assignment]

    def validate_channel(self, channel: str) -> str:
        if channel not in WORDED_CHANNELS:
            raise serializers.ValidationError("A webhook carries the event, not a template.")
        return channel


class RenderSerializer(SampleSerializer):
    """The sample, and what a draft changes of the stored template."""

    layout = KeyField(required=False, allow_null=True)
    default_locale = LocaleField(required=False)
    content = LocalesField(child=Whole(TemplateContentSerializer), required=False)


class RenderedSerializer(serializers.Serializer[Any]):
    locale = serializers.CharField()
    subject = serializers.CharField(required=False)
    text = serializers.CharField()
    html = serializers.CharField(required=False)
    url = serializers.CharField(required=False)
