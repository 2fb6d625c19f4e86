"""Preferences through the API: a recipient's own, and the tenant's defaults."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from notifications.recipients import opt_outs, preferences
from notifications.recipients.preferences import PreferenceOwner
from notifications.recipients.serializers import PreferencesSerializer
from tenants.api.views import TenantView


def _preferences_response(choices: dict[str, Any]) -> Response:
    return Response({"channels": {}, "categories": {}, **choices})


@extend_schema(request=PreferencesSerializer, responses=PreferencesSerializer)
class DefaultPreferencesView(TenantView):
    """The tenant's default preferences. They apply where a recipient has made no choice."""

    serializer_class = PreferencesSerializer

    @property
    def owner(self) -> PreferenceOwner:
        return PreferenceOwner(self.tenant.id, self.kwargs.get("id", ""))

    def stored_choices(self) -> dict[str, Any]:
        choices = opt_outs.choices_in_force(self.owner)
        if choices is None:
            raise NotFound
        return choices

    def retrieve(self, request: Request, **_: Any) -> Response:
        return _preferences_response(self.stored_choices())

    def partial_update(self, request: Request, **_: Any) -> Response:
        serializer = PreferencesSerializer(context={"stored": self.stored_choices()})
        return _preferences_response(self.change(serializer.run_validation(request.data)))

    def change(self, changes: dict[str, Any]) -> dict[str, Any]:
        return preferences.change_defaults(self.author, changes)


class PreferencesView(DefaultPreferencesView):
    """A recipient's own preferences."""

    for_recipient = True

    def change(self, changes: dict[str, Any]) -> dict[str, Any]:
        return opt_outs.change(self.owner, changes)
