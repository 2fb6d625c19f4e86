"""The people whom routing left out of events, each with the reason."""

from rest_framework import mixins, serializers

from notifications.models.notifications import SkippedRecipient, SkipReason
from notifications.recipients.fields import EmailField, QueryPhoneField
from tenants.api.fields import UuidField
from tenants.api.serializers import Strict
from tenants.api.views import TenantView


class SkipSerializer(serializers.ModelSerializer[SkippedRecipient]):
    detail = serializers.CharField(source="get_reason_display")

    class Meta:
        model = SkippedRecipient
        fields: tuple[str, ...] = (
            "rule", "recipient", "email", "phone", "topic", "reason", "detail",
        )  # fmt: skip


class SkippedRecipientSerializer(SkipSerializer):
    event = serializers.UUIDField(source="event_id")

    class Meta(SkipSerializer.Meta):
        fields = ("event", *SkipSerializer.Meta.fields)


class SkippedRecipientFilters(Strict):
    event = UuidField(required=False)
    recipient = serializers.CharField(required=False)
    email = EmailField(required=False)
    phone = QueryPhoneField(required=False)
    topic = serializers.CharField(required=False)
    reason = serializers.ChoiceField(SkipReason.choices, required=False)

    def validate_email(self, email: str) -> str:
        return email.lower()


class SkippedRecipientsView(mixins.ListModelMixin, TenantView):
    """People who were named but not notified. `email` and `phone` find one-offs."""

    queryset = SkippedRecipient.objects.all()
    serializer_class = SkippedRecipientSerializer
    filter_serializer = SkippedRecipientFilters
