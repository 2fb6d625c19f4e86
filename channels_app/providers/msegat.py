"""SMS through Msegat: a preset of the HTTP gateway."""

import json
from collections.abc import Mapping
from typing import Any

from rest_framework import serializers

from channels_app.guard import UrlField
from channels_app.providers.gateway import Gateway
from tenants.api.fields import reject_liquid
from tenants.api.serializers import SecretField, Strict

DEFAULT_BASE_URL = "https://www.msegat.com"
_ERROR_CODES = {
    **dict.fromkeys(["M0002", "1020", "1060", "1110", "M0037", "1064"], "bad_config"),
    **dict.fromkeys(["1050", "1140", "1061"], "bad_content"),
    # These may be about the account: 1120 means a bad number, or that international sending is off.
    **dict.fromkeys(["M0001", "1010", "M0008", "1120"], "refused"),
}
_GATEWAY_SETTINGS = {
    "method": "POST",
    "path": "/gw/sendsms.php",
    "format": "json",
    "body": json.dumps(
        {
            "userName": "{{ secrets.username }}",
            "apiKey": "{{ secrets.api_key }}",
            "userSender": "{{ secrets.sender }}",
            "numbers": "{{ to_digits }}",
            "msg": "{{ text }}",
            "msgEncoding": "UTF8",
            "reqBulkId": "true",
        }
    ),
    "code_field": "code",
    "success_codes": ["1", "1-*", "M0000"],
    "error_codes": _ERROR_CODES,
    "detail_field": "message",
    "id_field": "code",
    "id_after": "1-",
}


class MsegatSettings(Strict):
    username = serializers.CharField(max_length=200)
    api_key = SecretField(max_length=200)
    sender = serializers.CharField(max_length=50, validators=[reject_liquid])
    base_url = UrlField(required=False)


class Msegat(Gateway):
    name = "msegat"
    settings_schema = MsegatSettings

    def __init__(self, settings: Mapping[str, Any]) -> None:
        base_url = settings.get("base_url", DEFAULT_BASE_URL)
        super().__init__({**_GATEWAY_SETTINGS, "base_url": base_url, "secrets": settings})
