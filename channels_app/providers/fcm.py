"""Push through Firebase Cloud Messaging."""

import asyncio
import re
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric.rsa import RSAPrivateKey
from cryptography.hazmat.primitives.serialization import load_pem_private_key
from rest_framework import serializers

from channels_app.errors import BadContent
from channels_app.guard import UrlField
from channels_app.http import Client
from channels_app.messages import Channel, Exchange, Message, Receipt
from channels_app.providers.base import Provider
from tenants import jsontext
from tenants.api.serializers import Strict, Whole

if TYPE_CHECKING:
    from channels_app.firebase import Firebase

BASE_URL = "https://fcm.googleapis.com"
TOKEN_URL = "https://oauth2.googleapis.com/token"
MAX_PAYLOAD_BYTES = 4096
_RESERVED = re.compile(
    r"(from|message_type|notification|collapse_key|aps|)\Z|google|gcm", re.IGNORECASE
)


class ServiceAccount(serializers.Serializer[Any]):
    """What is kept of Google's key file. Its other fields could steer the SDK elsewhere."""

    type = serializers.ChoiceField(["service_account"])
    project_id = serializers.RegexField(r"^[a-z0-9][a-z0-9.:-]*\Z", max_length=100)
    client_email = serializers.CharField(max_length=320)
    private_key_id = serializers.CharField(max_length=100, required=False)
    private_key = serializers.CharField(max_length=4000)
    token_uri = serializers.CharField(max_length=2048, required=False)

    def validate_private_key(self, text: str) -> str:
        try:
            key = load_pem_private_key(text.encode(), None)
        except (TypeError, ValueError, UnsupportedAlgorithm):
            key = None
        if not isinstance(key, RSAPrivateKey):
            raise serializers.ValidationError("This is not an unencrypted RSA key in PEM form.")
        return text


class FcmSettings(Strict):
    service_account = Whole(ServiceAccount, write_only=True)
    base_url = UrlField(required=False)
    token_url = UrlField(required=False)


def token_url(settings: Mapping[str, Any]) -> str:
    """The key file's own `token_uri` counts only for a config that has left Google's address."""
    elsewhere = settings.get("base_url", BASE_URL).rstrip("/") != BASE_URL
    own = elsewhere and settings["service_account"].get("token_uri")
    return settings.get("token_url") or own or TOKEN_URL


def data_of(message: Message) -> dict[str, str]:
    """The event's top-level fields as strings, under names that FCM allows."""
    fields = jsontext.loads(message.event.data)
    data = {}
    for name, value in fields.items() if isinstance(fields, dict) else ():
        if _RESERVED.match(name):
            name = f"data_{name}"
            while name in fields:
                name = f"data_{name}"
        data[name] = value if isinstance(value, str) else jsontext.dumps(value)
    return data | {"url": message.url} if message.url else data


def _check_size(message: Message, data: Mapping[str, str]) -> None:
    size = len("".join([message.subject, message.text, *data, *data.values()]).encode())
    if size > MAX_PAYLOAD_BYTES:
        raise BadContent(
            f"The push is too large: its title, body and data come to {size} bytes, "
            f"and FCM takes {MAX_PAYLOAD_BYTES}."
        )


class Fcm(Provider):
    name = "fcm"
    channel = Channel.PUSH
    settings_schema = FcmSettings

    def __init__(self, settings: Mapping[str, Any]) -> None:
        super().__init__(settings)
        self._http = Client()
        self._firebase: asyncio.Task[Firebase] | None = None

    @classmethod
    def secrets_of(cls, settings: Mapping[str, Any]) -> Iterable[str]:
        # The project is in every message's id, and "service account" in many an error.
        account = settings["service_account"]
        return set(super().secrets_of(settings)) - {account["project_id"], account["type"]}

    def _open(self) -> "Firebase":
        from channels_app.firebase import Firebase

        account = {**self.settings["service_account"], "token_uri": token_url(self.settings)}
        return Firebase(account, self.settings.get("base_url", BASE_URL).rstrip("/"), self._http)

    async def send(self, message: Message, exchange: Exchange) -> Receipt:
        exchange.unsent = True
        data = data_of(message)
        _check_size(message, data)
        self._firebase = self._firebase or asyncio.create_task(asyncio.to_thread(self._open))
        firebase = await asyncio.shield(self._firebase)
        return await firebase.send(message, data, exchange)

    async def close(self) -> None:
        await self._http.close()
        if self._firebase:
            (await self._firebase).close()
