"""Push through Firebase Cloud Messaging."""

import asyncio
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric.rsa import RSAPrivateKey
from cryptography.hazmat.primitives.serialization import load_pem_private_key
from rest_framework import serializers

from channels_app import push
from channels_app.errors import BadContent
from channels_app.guard import UrlField
from channels_app.http import HttpClient
from channels_app.messages import Channel, Exchange, Message, Receipt
from channels_app.providers.base import Provider
from tenants.api.serializers import NestedObjectField, Strict

if TYPE_CHECKING:
    from channels_app.transport.firebase import FirebaseClient

DEFAULT_BASE_URL = "https://fcm.googleapis.com"
DEFAULT_TOKEN_URL = "https://oauth2.googleapis.com/token"
MAX_PAYLOAD_BYTES = 4096


class ServiceAccount(serializers.Serializer[Any]):
    """The fields kept from Google's key file. The others could point the SDK at another host."""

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
    service_account = NestedObjectField(ServiceAccount, write_only=True)
    base_url = UrlField(required=False)
    token_url = UrlField(required=False)


def token_url(settings: Mapping[str, Any]) -> str:
    """Where to get tokens. The key file's `token_uri` is used only with a custom `base_url`."""
    is_custom = settings.get("base_url", DEFAULT_BASE_URL).rstrip("/") != DEFAULT_BASE_URL
    from_key_file = is_custom and settings["service_account"].get("token_uri")
    return settings.get("token_url") or from_key_file or DEFAULT_TOKEN_URL


class Fcm(Provider):
    name = "fcm"
    channel = Channel.PUSH
    settings_schema = FcmSettings

    def __init__(self, settings: Mapping[str, Any]) -> None:
        super().__init__(settings)
        self._http = HttpClient()
        self._firebase: asyncio.Task[FirebaseClient] | None = None

    @classmethod
    def secret_values(cls, settings: Mapping[str, Any]) -> Iterable[str]:
        # Not secret: the project id is in every message id, and the type is in many errors.
        account = settings["service_account"]
        return set(super().secret_values(settings)) - {account["project_id"], account["type"]}

    def _load_sdk(self) -> "FirebaseClient":
        from channels_app.transport.firebase import FirebaseClient

        account = {**self.settings["service_account"], "token_uri": token_url(self.settings)}
        base_url = self.settings.get("base_url", DEFAULT_BASE_URL).rstrip("/")
        return FirebaseClient(account, base_url, self._http)

    async def send(self, message: Message, exchange: Exchange) -> Receipt:
        exchange.unsent = True
        data = push.build_data(message)
        size = len("".join([message.subject, message.text, *data, *data.values()]).encode())
        if size > MAX_PAYLOAD_BYTES:
            raise BadContent(
                f"The push is too large: its title, body and data come to {size} bytes, "
                f"and FCM takes {MAX_PAYLOAD_BYTES}."
            )
        self._firebase = self._firebase or asyncio.create_task(asyncio.to_thread(self._load_sdk))
        firebase = await asyncio.shield(self._firebase)
        return await firebase.send(message, data, exchange)

    async def close(self) -> None:
        await self._http.close()
        if self._firebase:
            (await self._firebase).close()
