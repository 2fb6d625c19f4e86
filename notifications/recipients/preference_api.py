"""Preferences through the API: a recipient's own, and the tenant's defaults."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from notifications.models import Preferences
from notifications.recipients import preferences
from notifications.recipients.links import Link
from notifications.recipients.people import PERSONAL_CHANNELS
from tenants import writes
from tenants.api.serializers import Strict
from tenants.api.views import TenantView

MOST_SCOPES = 500


class ChoicesField(serializers.DictField):
    """By channel: true, false, or null for the default. A bare value speaks for every channel."""

    child = serializers.BooleanField(allow_null=True)

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, bool):
            return dict.fromkeys(PERSONAL_CHANNELS, data)
        choices = super().to_internal_value(data)
        if unknown := choices.keys() - PERSONAL_CHANNELS:
            known = ", ".join(PERSONAL_CHANNELS)
            raise serializers.ValidationError({min(unknown): f"Use one of: {known}."})
        return choices


class ScopesField(serializers.DictField):
    child = ChoicesField(allow_null=True)

    def to_internal_value(self, data: Any) -> Any:
        scopes = super().to_internal_value(data)
        if any(len(name) > 100 for name in scopes):
            raise serializers.ValidationError("A name has at most 100 characters.")
        return scopes


class PreferencesSerializer(Strict):
    """A change names only what it changes. The context's `stored` is what it applies to."""

    channels = ChoicesField(required=False, allow_null=True)
    categories = ScopesField(required=False, allow_null=True)
    rules = ScopesField(required=False, allow_null=True)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        for name, scopes in preferences.merged(self.context.get("stored", {}), attrs).items():
            if len(scopes) > MOST_SCOPES:
                raise serializers.ValidationError({name: f"The limit is {MOST_SCOPES} entries."})
        return attrs


def shown(choices: dict[str, Any]) -> dict[str, Any]:
    return {"channels": {}, "categories": {}, **choices}


def change_defaults(author: writes.Author, changes: dict[str, Any]) -> dict[str, Any]:
    assert author.tenant_id
    with writes.changing(author.tenant_id):
        writes.audit(author, "changed", Preferences(), sorted(changes))
        return preferences.change(Link(author.tenant_id), changes)


@extend_schema(request=PreferencesSerializer, responses=PreferencesSerializer)
class DefaultPreferencesView(TenantView):
    """What applies to people who have made no choice of their own."""

    serializer_class = PreferencesSerializer

    @property
    def link(self) -> Link:
        return Link(self.tenant.id, self.kwargs.get("id", ""))

    def stored(self) -> dict[str, Any]:
        choices = preferences.stored(self.link)
        if choices is None:
            raise NotFound
        return choices

    def retrieve(self, request: Request, **_: Any) -> Response:
        return Response(shown(self.stored()))

    def partial_update(self, request: Request, **_: Any) -> Response:
        changes = PreferencesSerializer(context={"stored": self.stored()}).run_validation(
            request.data
        )
        return Response(shown(self.change(changes)))

    def change(self, changes: dict[str, Any]) -> dict[str, Any]:
        return change_defaults(self.author, changes)


class PreferencesView(DefaultPreferencesView):
    """A recipient's own choices."""

    for_recipient = True

    def change(self, changes: dict[str, Any]) -> dict[str, Any]:
        return preferences.change(self.link, changes)
