"""Ingest sources: their schema, and the rotation of their secrets."""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.utils import timezone
from rest_framework import serializers

from channels_app.providers.webhook import validate_secret
from notifications.models.sources import Source, SourceKind
from tenants.api.fields import KeyField, SecondsField
from tenants.api.serializers import Configuration, SecretField
from tenants.api.views import ConfigurationView

DAY = 24 * 3600


class SourceSerializer(Configuration):
    fixed = ("key", "kind")
    key = KeyField()
    secret = SecretField(max_length=1000)
    overlap = SecondsField(
        min_value=0,
        max_value=30 * DAY,
        required=False,
        write_only=True,
        help_text="For how many more seconds the previous secret is accepted: a day when the"
        " secret changes, unless you say. 0 ends it now.",
    )
    ingest_url = serializers.SerializerMethodField()

    class Meta:
        model = Source
        fields = (
            "key", "kind", "secret", "overlap", "previous_secret_until", "ingest_url",
            "created_at", "updated_at",
        )  # fmt: skip
        validators: list[Any] = []

    def get_ingest_url(self, source: Source) -> str:
        return f"{settings.TIDINGS_PUBLIC_URL}/webhooks/{source.tenant.slug}/ingest/{source.key}"

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if "secret" in attrs and self.current(attrs, "kind") == SourceKind.STANDARD:
            try:
                validate_secret(attrs["secret"])
            except serializers.ValidationError as error:
                raise serializers.ValidationError({"secret": error.detail}) from None
        overlap = attrs.pop("overlap", None)
        return attrs | _rotation(self.instance, attrs, overlap) if self.instance else attrs


def _rotation(source: Source, attrs: dict[str, Any], overlap: int | None) -> dict[str, Any]:
    now = timezone.now()
    if overlap == 0:
        return {"previous_secret": "", "previous_secret_until": None}
    until = now + timedelta(seconds=overlap or DAY)
    # A repeated PATCH changes no secret, so it does not push out the one still in use.
    if attrs.get("secret", source.secret) != source.secret:
        return {"previous_secret": source.secret, "previous_secret_until": until}
    if overlap is None:
        return {}
    if not source.overlaps(now):
        raise serializers.ValidationError({"overlap": "No previous secret is being accepted."})
    return {"previous_secret_until": until}


class SourcesView(ConfigurationView):
    """Services whose signed webhooks become events."""

    queryset = Source.objects.select_related("tenant")
    serializer_class = SourceSerializer
