from typing import Any

from rest_framework import serializers

from notifications.content.liquid import LiquidError, compile_template
from notifications.content.usage import delete_unless_used, rules_naming
from notifications.intake.serializers import ContentSerializer, TextField
from notifications.models import Template, TemplateVersion
from notifications.models.fields import new_id
from tenants.api.fields import KeyField, LocaleField, LocalesField
from tenants.api.serializers import Configuration, Shared, Whole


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


class TemplateContentSerializer(ContentSerializer):
    subject = LiquidField()
    text = LiquidField()
    html = LiquidField()
    url = LiquidField()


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
        if key and not Template.serving(self.tenant_id).filter(key=key).exists():
            raise serializers.ValidationError(f"There is no template called {key}.")
        return key

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        content = self.current(attrs, "content")
        if not self.instance and len(content) == 1:
            attrs.setdefault("default_locale", next(iter(content)))
        if (locale := self.current(attrs, "default_locale")) not in content:
            raise serializers.ValidationError(
                {"default_locale": f"There is no content for {locale}."}
            )
        return attrs

    def save(self, **more: Any) -> Template:
        """Each change of wording is a new version."""
        versioned = {
            name: self.current(self.validated_data, name)
            for name in ("layout", "default_locale", "content")
        }
        if self.instance and all(getattr(self.instance, k) == v for k, v in versioned.items()):
            return super().save(**more)  # type: ignore[no-any-return]
        number = self.current({}, "version") + 1
        template: Template = super().save(version=number, version_id=new_id(), **more)
        template.versions.create(
            id=template.version_id, tenant_id=self.tenant_id, version=number, **versioned
        )
        return template

    def remove(self, instance: Template) -> None:
        users = rules_naming(instance, "template")
        wrapped = Template.objects.filter(tenant=instance.tenant, layout=instance.key)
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
