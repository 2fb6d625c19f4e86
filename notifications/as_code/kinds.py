"""The kinds of object that a configuration file lists. Their serializers define the fields."""

import json
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

from django.db.models import QuerySet
from rest_framework.serializers import ValidationError

from channels_app.providers.registry import providers
from channels_app.retry import RetryPolicy
from channels_app.serializers import RetrySerializer, secret_names
from notifications.as_code import secrets
from notifications.content.serializers import TemplateSerializer
from notifications.delivery.config_serializers import ChannelConfigSerializer
from notifications.delivery.whatsapp.serializers import WhatsAppTemplateSerializer
from notifications.intake.sources import SourceSerializer
from notifications.recipients.topics import TopicSerializer
from notifications.routing.serializers import RuleSerializer
from tenants import jsontext
from tenants.serializers import TenantSerializer
from tenants.webhook_urls import redact_url

Fields = dict[str, Any]


def normalise(value: Any) -> Any:
    """Converts to built-in types with sorted keys, because jsonb does not keep key order."""
    return json.loads(jsontext.encode(value), object_pairs_hook=lambda pairs: dict(sorted(pairs)))


@dataclass(frozen=True)
class Kind:
    section: str
    serializer: Any
    # `excluded` fields cannot be set by a file. `extra` fields are write-only, and can be.
    excluded: tuple[str, ...] = ()
    extra: tuple[str, ...] = ()

    @property
    def noun(self) -> str:
        return str(self.serializer.Meta.model._meta.verbose_name)

    def rows(self, tenant_id: int) -> QuerySet[Any]:
        return self.serializer.Meta.model.objects.filter(tenant=tenant_id)

    @cached_property
    def fields(self) -> Any:
        """Cached, because building a serializer's fields is the slowest part of an item."""
        return self.serializer().fields

    def field_names(self) -> list[str]:
        return [
            name
            for name, field in self.fields.items()
            if not (field.read_only or field.write_only or name in self.excluded)
        ]

    def state(self, row: Any) -> Fields:
        """Returns the value of every field that a file can set, including secrets."""
        data = self.serializer(row).data
        return {name: normalise(data[name]) for name in self.field_names()}

    def redact(self, state: Fields) -> Fields:
        """Returns the state with each secret replaced by a reference to its variable."""
        return state

    def desired_state(self, item: Fields, before: Fields, notes: list[str]) -> Fields:
        """Returns the state that an item asks for. An omitted field is reset to its default."""
        if not before:
            return item
        fields, blank = self.fields, self.serializer.Meta.model()
        defaults = {}
        for name in (name for name in self.field_names() if name not in item):
            if fields[name].required:
                raise ValidationError({name: "This field is required."})
            value = getattr(blank, name)
            defaults[name] = None if value is None else fields[name].to_representation(value)
        if "default_locale" in defaults and isinstance(content := item["content"], dict):
            defaults["default_locale"] = next(iter(content)) if len(content) == 1 else "en"
        return defaults | item


class TenantKind(Kind):
    def desired_state(self, item: Fields, before: Fields, notes: list[str]) -> Fields:
        """An omitted setting is kept, so that `test_mode`, say, can differ between installs."""
        return item


class WebhookSourceKind(Kind):
    def state(self, row: Any) -> Fields:
        return super().state(row) | {"secret": row.secret}

    def redact(self, state: Fields) -> Fields:
        return state | {"secret": secrets.reference("source", state["key"], "secret")}

    def desired_state(self, item: Fields, before: Fields, notes: list[str]) -> Fields:
        field = self.fields["secret"]
        try:
            value = secrets.resolve(item.get("secret"), field, is_stored=bool(before), notes=notes)
        except ValidationError as error:
            raise ValidationError({"secret": error.detail}) from None
        return super().desired_state(item, before, notes) | {"secret": value or before["secret"]}


class WhatsAppKind(Kind):
    def state(self, row: Any) -> Fields:
        records = row.approvals.filter(by_hand=True, config__tenant=row.tenant_id)
        names = ("config", "language", "name", "provider_id")
        approved = [
            {name: value for name, value in zip(names, record, strict=True) if value}
            for record in sorted(records.values_list("config__key", *names[1:]))
        ]
        return super().state(row) | {"approved": approved}


class ConfigKind(Kind):
    def state(self, row: Any) -> Fields:
        retry = RetrySerializer().run_validation(asdict(RetryPolicy(**row.retry)))
        return super().state(row) | {"settings": normalise(row.settings), "retry": normalise(retry)}

    def redact(self, state: Fields) -> Fields:
        settings, provider = state["settings"], _provider(state)
        secret_keys = _secret_settings(provider, settings) if provider else settings
        references = {name: secrets.reference("config", state["key"], name) for name in secret_keys}
        return state | {"settings": settings | references}

    def desired_state(self, item: Fields, before: Fields, notes: list[str]) -> Fields:
        desired, provider = super().desired_state(item, before, notes), _provider(item)
        settings, retry = item.get("settings", {}), item.get("retry", {})
        if not (provider and isinstance(settings, dict) and isinstance(retry, dict)):
            return desired  # The serializer reports the error.
        stored = before["settings"] if before.get("provider") == provider.name else {}
        return desired | {
            "max_in_flight": item.get("max_in_flight", provider.max_in_flight),
            "retry": asdict(RetryPolicy()) | retry,
            "settings": _resolve_settings(provider, settings, stored, notes),
        }


def _provider(fields: Fields) -> Any:
    return providers().get((str(fields.get("channel")), str(fields.get("provider"))))


def _secret_settings(provider: Any, settings: Fields) -> set[str]:
    """The names of the write-only settings, and of the URLs that may hold a token."""
    urls = settings.keys() & provider.secret_urls
    with_token = {name for name in urls if redact_url(settings[name]) != settings[name]}
    return (settings.keys() & secret_names(provider)) | with_token


def _resolve_settings(provider: Any, given: Fields, stored: Fields, notes: list[str]) -> Fields:
    """Builds settings as for a PATCH: null removes a setting, and an omitted secret is kept."""
    settings, fields = dict.fromkeys(stored) | given, provider.settings_schema().fields
    named = {name for name in secret_names(provider) if given.get(name) is not None}
    # A URL may also be written in the file, because many have no token.
    named |= {name for name in provider.secret_urls if str(given.get(name)).startswith("$")}
    errors = {}
    # The file must name generated secrets too: a new one could be shown only in a deploy log.
    for name in sorted(named | provider.new_secrets().keys()):
        try:
            settings[name] = secrets.resolve(
                given.get(name), fields[name], is_stored=name in stored, notes=notes
            )
        except ValidationError as error:
            errors[name] = error.detail
        else:
            if settings[name] is None:
                del settings[name]
    if errors:
        raise ValidationError({"settings": errors})
    return settings


TENANT = TenantKind("tenant", TenantSerializer, excluded=("slug",))
CONFIGS = ConfigKind("channel_configs", ChannelConfigSerializer)
WHATSAPP = WhatsAppKind("whatsapp_templates", WhatsAppTemplateSerializer, extra=("approved",))
TOPICS = Kind("topics", TopicSerializer)
RULES = Kind("rules", RuleSerializer)
# In the order of applying: each kind may refer to the kinds before it.
KINDS = (
    CONFIGS,
    Kind("templates", TemplateSerializer),
    WHATSAPP,
    TOPICS,
    WebhookSourceKind("sources", SourceSerializer, extra=("secret",)),
    RULES,
)
