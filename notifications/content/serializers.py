from typing import Any

from rest_framework import serializers

from notifications.content.liquid import LiquidError, compile_template
from notifications.intake.serializers import ContentSerializer, TextField
from notifications.models import Rule, Template, TemplateVersion
from notifications.models.fields import new_id
from tenants.api.fields import KeyField, LocaleField, LocalesField
from tenants.api.problems import Problem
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
        rules = Rule.objects.filter(active=True, tenant_id=instance.tenant_id)
        if instance.tenant_id is None:
            rules = Rule.objects.filter(active=True, tenant__in=instance.granted_to.all())
        users = [
            f"rule {rule.key}"
            for rule in rules
            if any(step.get("template") == instance.key for step in rule.steps)
        ]
        wrapped = Template.objects.filter(tenant_id=instance.tenant_id, layout=instance.key)
        users += [f"template {other.key}" for other in wrapped.exclude(pk=instance.pk)]
        if users:
            raise Problem(409, "in_use", f"This template is used by {', '.join(users[:10])}.")
        instance.delete()


class SharedTemplateSerializer(Shared, TemplateSerializer):
    class Meta(TemplateSerializer.Meta):
        fields = (*TemplateSerializer.Meta.fields, "granted_to")


class TemplateVersionSerializer(serializers.ModelSerializer[TemplateVersion]):
    content = LocalesField(child=Whole(TemplateContentSerializer))

    class Meta:
        model = TemplateVersion
        fields = ("version", "layout", "default_locale", "content", "created_at")
