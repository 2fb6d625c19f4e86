"""The kinds of thing that a file lists. Their fields are whatever their serializers take."""

import json
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

from django.db.models import QuerySet
from rest_framework.serializers import ValidationError

from channels_app.providers.registry import providers
from channels_app.retry import RetryPolicy
from channels_app.serializers import RetrySerializer, secret_names
from notifications.console.as_code import secrets
from notifications.content.serializers import TemplateSerializer
from notifications.delivery.config_schema import ChannelConfigSerializer
from notifications.intake.sources import SourceSerializer
from notifications.recipients.topic_api import TopicSerializer
from notifications.routing.serializers import RuleSerializer
from notifications.whatsapp.serializers import WhatsAppTemplateSerializer
from tenants import jsontext
from tenants.serializers import TenantSerializer

Fields = dict[str, Any]


def plain(value: Any) -> Any:
    """Built-in types in sorted order, since PostgreSQL's jsonb keeps none of its own."""
    return json.loads(jsontext.encode(value), object_pairs_hook=lambda pairs: dict(sorted(pairs)))


@dataclass(frozen=True)
class Kind:
    section: str
    serializer: Any
    # Fields that no file sets, and write-only ones that it may.
    without: tuple[str, ...] = ()
    also: tuple[str, ...] = ()

    @property
    def noun(self) -> str:
        return str(self.serializer.Meta.model._meta.verbose_name)

    def stored(self, tenant_id: int) -> QuerySet[Any]:
        return self.serializer.Meta.model.objects.filter(tenant=tenant_id)

    @cached_property
    def fields(self) -> Any:
        """Kept, because building a serializer's fields is most of what an item costs."""
        return self.serializer().fields

    def names(self) -> list[str]:
        return [
            name
            for name, field in self.fields.items()
            if not (field.read_only or field.write_only or name in self.without)
        ]

    def state(self, thing: Any) -> Fields:
        """All that a file can set, with the secrets themselves."""
        shown = self.serializer(thing).data
        return {name: plain(shown[name]) for name in self.names()}

    def shown(self, state: Fields) -> Fields:
        """The state as a file has it."""
        return state

    def wanted(self, item: Fields, before: Fields, notes: list[str]) -> Fields:
        """The state that an item asks for: what it leaves out goes back to its default."""
        if not before:
            return item
        fields, blank = self.fields, self.serializer.Meta.model()
        defaults = {}
        for name in (name for name in self.names() if name not in item):
            if fields[name].required:
                raise ValidationError({name: "This field is required."})
            value = getattr(blank, name)
            defaults[name] = None if value is None else fields[name].to_representation(value)
        if "default_locale" in defaults and isinstance(content := item["content"], dict):
            defaults["default_locale"] = next(iter(content)) if len(content) == 1 else "en"
        return defaults | item


class Settings(Kind):
    def wanted(self, item: Fields, before: Fields, notes: list[str]) -> Fields:
        """What it leaves out stays, so that `test_mode`, say, can differ between installs."""
        return item


class Sources(Kind):
    def state(self, thing: Any) -> Fields:
        return super().state(thing) | {"secret": thing.secret}

    def shown(self, state: Fields) -> Fields:
        return state | {"secret": secrets.reference("source", state["key"], "secret")}

    def wanted(self, item: Fields, before: Fields, notes: list[str]) -> Fields:
        field = self.fields["secret"]
        try:
            given = secrets.resolve(item.get("secret"), field, is_stored=bool(before), notes=notes)
        except ValidationError as error:
            raise ValidationError({"secret": error.detail}) from None
        return super().wanted(item, before, notes) | {"secret": given or before["secret"]}


class WhatsAppTemplates(Kind):
    def state(self, thing: Any) -> Fields:
        records = thing.approvals.filter(by_hand=True, config__tenant=thing.tenant_id)
        names = ("config", "language", "name", "provider_id")
        approved = [
            {name: value for name, value in zip(names, row, strict=True) if value}
            for row in sorted(records.values_list("config__key", *names[1:]))
        ]
        return super().state(thing) | {"approved": approved}


class Configs(Kind):
    def state(self, thing: Any) -> Fields:
        retry = RetrySerializer().run_validation(asdict(RetryPolicy(**thing.retry)))
        return super().state(thing) | {"settings": plain(thing.settings), "retry": plain(retry)}

    def shown(self, state: Fields) -> Fields:
        settings, provider = state["settings"], _provider(state)
        hidden = settings.keys() & secret_names(provider) if provider else settings
        references = {name: secrets.reference("config", state["key"], name) for name in hidden}
        return state | {"settings": settings | references}

    def wanted(self, item: Fields, before: Fields, notes: list[str]) -> Fields:
        wanted, provider = super().wanted(item, before, notes), _provider(item)
        settings, retry = item.get("settings", {}), item.get("retry", {})
        if not (provider and isinstance(settings, dict) and isinstance(retry, dict)):
            return wanted  # The serializer says what is wrong.
        stored = before["settings"] if before.get("provider") == provider.name else {}
        return wanted | {
            "max_in_flight": item.get("max_in_flight", provider.max_in_flight),
            "retry": asdict(RetryPolicy()) | retry,
            "settings": _settings(provider, settings, stored, notes),
        }


def _provider(fields: Fields) -> Any:
    return providers().get((str(fields.get("channel")), str(fields.get("provider"))))


def _settings(provider: Any, given: Fields, stored: Fields, notes: list[str]) -> Fields:
    """As a PATCH takes them: null removes a setting, and a secret that is left out stays."""
    settings, fields = dict.fromkeys(stored) | given, provider.settings_schema().fields
    named = {name for name in secret_names(provider) if given.get(name) is not None}
    errors = {}
    # A secret that Tidings made up could be shown only in a deployment's log.
    for name in sorted(named | provider.made_secrets().keys()):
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


TENANT = Settings("tenant", TenantSerializer, without=("slug",))
CONFIGS = Configs("channel_configs", ChannelConfigSerializer)
WHATSAPP = WhatsAppTemplates("whatsapp_templates", WhatsAppTemplateSerializer, also=("approved",))
TOPICS = Kind("topics", TopicSerializer)
RULES = Kind("rules", RuleSerializer)
# Each may name those before it.
KINDS = (
    CONFIGS,
    Kind("templates", TemplateSerializer),
    WHATSAPP,
    TOPICS,
    Sources("sources", SourceSerializer, also=("secret",)),
    RULES,
)
