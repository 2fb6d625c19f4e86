"""WhatsApp through Meta's Cloud API."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import quote, urlencode

from django.http import HttpRequest
from rest_framework import serializers

from channels_app.callbacks import Heard, TemplateStatus
from channels_app.errors import BadConfig, BadContent, SendError
from channels_app.guard import UrlField
from channels_app.http import MAX_REPLY_BYTES, HttpProvider, Reply, Request
from channels_app.messages import Channel, Exchange, Message, Receipt
from channels_app.providers.meta import callbacks, components, errors
from channels_app.whatsapp.manager import Draft, Listed, TemplateManager, verdict
from channels_app.whatsapp.wording import MEDIA
from tenants.api.serializers import SecretField, Strict

GRAPH_URL = "https://graph.facebook.com"
API_VERSION = "v25.0"
MAX_CHARACTERS = 4096
PAGE_SIZE = 100
_STATE = "id,name,language,status,rejected_reason"


def _id(**options: Any) -> serializers.RegexField:
    messages = {"invalid": "Enter the id that Meta shows."}
    return serializers.RegexField(r"^[\w-]+\Z", max_length=40, error_messages=messages, **options)


class MetaSettings(Strict):
    access_token = SecretField()
    phone_number_id = _id()
    waba_id = _id()
    app_secret = SecretField(required=False)
    verify_token = SecretField(required=False)
    app_id = _id(required=False)
    api_version = serializers.RegexField(r"^v\d{1,3}\.\d\Z", required=False)
    base_url = UrlField(required=False)


class Meta(HttpProvider, TemplateManager):
    name = "meta"
    channel = Channel.WHATSAPP
    settings_schema = MetaSettings
    account_setting = "waba_id"

    def __init__(self, settings: Mapping[str, Any]) -> None:
        super().__init__(settings)
        base_url = settings.get("base_url", GRAPH_URL).rstrip("/")
        self._url = f"{base_url}/{settings.get('api_version', API_VERSION)}"
        self._credentials = {"Authorization": f"Bearer {settings['access_token']}"}
        self._templates = f"{settings['waba_id']}/message_templates"

    async def request(self, message: Message, exchange: Exchange) -> Request:
        envelope = {
            "messaging_product": "whatsapp",
            "to": message.address,
            "biz_opaque_callback_data": message.id,
        }
        url = f"{self._url}/{self.settings['phone_number_id']}/messages"
        return Request(url, credentials=self._credentials, json=envelope | _content(message))

    def receipt(self, reply: Reply) -> Receipt:
        [sent] = reply.json()["messages"]
        return Receipt(provider_id=sent["id"], detail=sent.get("message_status", ""))

    def explain(self, reply: Reply) -> SendError:
        return errors.explain(reply)

    def hear(self, request: HttpRequest, url: str) -> Heard:
        return callbacks.hear(request, self.settings)

    async def submit(self, draft: Draft) -> TemplateStatus:
        header = draft.wording.get("header") or {}
        handle = (
            await self._upload(header.get("example", "")) if header.get("type") in MEDIA else ""
        )
        about = {"name": draft.name, "language": draft.language.replace("-", "_")}
        fields = {
            "category": draft.category.upper(),
            **components.definition(draft.wording, handle),
        }
        state = _state(about | await self._ask(self._templates, about | fields))
        # The answer to a submission never says why.
        return await self.status(state.provider_id) if state.status == "rejected" else state

    async def status(self, provider_id: str) -> TemplateStatus:
        return _state(await self._ask(f"{quote(provider_id)}?fields={_STATE}"))

    async def page(self, cursor: str) -> tuple[list[Listed], str]:
        query = {"fields": f"{_STATE},category,components", "limit": PAGE_SIZE}
        page = await self._ask(
            f"{self._templates}?{urlencode(query | ({'after': cursor} if cursor else {}))}"
        )
        listed = [
            Listed(_state(item), item["category"].lower(), components.wording_of(item))
            for item in page["data"]
        ]
        paging = page.get("paging", {})
        return listed, paging["cursors"]["after"] if paging.get("next") else ""

    async def _ask(self, path: str, body: Any = None) -> dict[str, Any]:
        method = "GET" if body is None else "POST"
        return await self._fetch(
            Request(f"{self._url}/{path}", method, credentials=self._credentials, json=body)
        )

    async def _fetch(self, request: Request) -> dict[str, Any]:
        reply = await self.http.fetch(request)
        if not reply.ok:
            raise errors.explain(reply)
        return reply.json()

    async def _upload(self, url: str) -> str:
        """Meta reviews a media header by a sample that is uploaded first."""
        sample = await self._download(url)
        about = {
            "file_name": "sample",
            "file_length": len(sample.body),
            "file_type": sample.headers.get("Content-Type", "").partition(";")[0],
        }
        app = self.settings.get("app_id", "app")
        session = await self._ask(f"{app}/uploads?{urlencode(about)}", {})
        upload = Request(
            f"{self._url}/{session['id']}",
            headers={"file_offset": "0"},
            credentials={"Authorization": f"OAuth {self.settings['access_token']}"},
            body=sample.body,
        )
        return str((await self._fetch(upload))["h"])

    async def _download(self, url: str) -> Reply:
        try:
            sample = await self.http.fetch(Request(url, "GET"))
        except BadConfig as error:
            raise BadContent(f"The header's example cannot be fetched: {error}") from None
        if not sample.ok:
            raise BadContent(f"The header's example answered HTTP {sample.status}.")
        if len(sample.body) >= MAX_REPLY_BYTES:
            raise BadContent("The header's example must be smaller than 1 MB.")
        return sample


def _content(message: Message) -> dict[str, Any]:
    if template := message.whatsapp:
        language = {"code": template.language.replace("-", "_")}
        parts = components.filled(template)
        named = {"name": template.name, "language": language, "components": parts}
        return {"type": "template", "template": named}
    if len(message.text) > MAX_CHARACTERS:
        raise BadContent(
            f"The text has {len(message.text):,} characters; WhatsApp takes {MAX_CHARACTERS:,}."
        )
    return {"type": "text", "text": {"body": message.text}}


def _state(item: Mapping[str, Any]) -> TemplateStatus:
    return verdict(
        item["id"], item["name"], item["language"], item["status"], item.get("rejected_reason")
    )
