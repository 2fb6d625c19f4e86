"""Ingest sources: their schema, and the rotation of their secrets."""

from typing import Any

from django.conf import settings
from rest_framework import serializers

from channels_app.providers.webhook import validate_secret
from notifications.models.sources import Source, SourceKind
from tenants import rotation
from tenants.api.fields import KeyField, OverlapField
from tenants.api.serializers import Configuration, SecretField
from tenants.api.views import ConfigurationView


class SourceSerializer(Configuration):
    fixed = ("key", "kind")
    key = KeyField()
    secret = SecretField(max_length=1000)
    overlap = OverlapField()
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
    # A repeated PATCH changes no secret, so it does not push out the one still in use.
    if attrs.get("secret", source.secret) != source.secret:
        retiring = source.secret
    elif overlap is None:
        return {}
    elif overlap == 0 or rotation.overlaps(source.previous_secret_until):
        retiring = source.previous_secret
    else:
        raise serializers.ValidationError({"overlap": "No previous secret is being accepted."})
    previous, until = rotation.retire(retiring, overlap)
    return {"previous_secret": previous, "previous_secret_until": until}


class SourcesView(ConfigurationView):
    """Services whose signed webhooks become events."""

    queryset = Source.objects.select_related("tenant")
    serializer_class = SourceSerializer
