"""The serializer for webhook sources, which also rotates their secrets."""

from typing import Any

from django.conf import settings
from rest_framework import serializers

from channels_app.providers.webhook import validate_secret
from notifications.models.sources import Source, SourceKind
from tenants import secret_rotation
from tenants.api.fields import KeyField, OverlapField
from tenants.api.serializers import ConfigurationSerializer, SecretField


class SourceSerializer(ConfigurationSerializer):
    immutable_fields = ("key", "kind")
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
        if "secret" in attrs and self.value_after_save(attrs, "kind") == SourceKind.STANDARD:
            try:
                validate_secret(attrs["secret"])
            except serializers.ValidationError as error:
                raise serializers.ValidationError({"secret": error.detail}) from None
        overlap = attrs.pop("overlap", None)
        return attrs | _rotate_secret(self.instance, attrs, overlap) if self.instance else attrs


def _rotate_secret(source: Source, attrs: dict[str, Any], overlap: int | None) -> dict[str, Any]:
    # A repeated PATCH has the same secret, so it must not replace the previous secret.
    if attrs.get("secret", source.secret) != source.secret:
        old_secret = source.secret
    elif overlap is None:
        return {}
    elif overlap == 0 or secret_rotation.is_in_overlap(source.previous_secret_until):
        old_secret = source.previous_secret
    else:
        raise serializers.ValidationError({"overlap": "No previous secret is being accepted."})
    previous, until = secret_rotation.retire(old_secret, overlap)
    return {"previous_secret": previous, "previous_secret_until": until}
