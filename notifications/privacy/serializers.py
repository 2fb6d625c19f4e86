"""The address by which the API and the admin name a person to export or erase."""

from rest_framework.exceptions import ValidationError

from notifications.recipients.fields import EmailField, PhoneField, QueryPhoneField
from tenants.api.serializers import Strict


class EmailOrPhoneSerializer(Strict):
    email = EmailField(required=False, help_text="Give this or a phone.")
    phone = PhoneField(required=False, help_text="Give this or an email.")

    def validate(self, attrs: dict[str, str]) -> dict[str, str]:
        if len(attrs) != 1:
            raise ValidationError(f"Give an email or a phone{', not both' if attrs else ''}.")
        return attrs


class EmailOrPhoneQuery(EmailOrPhoneSerializer):
    phone = QueryPhoneField(required=False, help_text="Give this or an email.")
