"""WhatsApp through Meta's Cloud API."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import quote, urlencode

from django.http import HttpRequest
from rest_framework import serializers

from channels_app.callbacks import ParsedCallback, TemplateStatus
from channels_app.errors import BadConfig, BadContent
from channels_app.guard import UrlField
from channels_app.http import MAX_REPLY_BYTES, HttpProvider, Reply, Request
from channels_app.messages import Channel, Exchange, Message, Receipt
from channels_app.providers.base import check_text_length, regex_field
from channels_app.providers.meta import callbacks, errors
from channels_app.providers.meta.templates import (
    build_parameters,
    build_template,
    number_buttons,
    parse_wording,
)
from channels_app.whatsapp.manager import Draft, ListedTemplate, TemplateManager, normalise_status
from channels_app.whatsapp.wording import MEDIA_TYPES
from tenants.api.serializers import SecretField, Strict

DEFAULT_BASE_URL = "https://graph.facebook.com"
DEFAULT_API_VERSION = "v25.0"
MAX_TEXT_LENGTH = 4096
PAGE_SIZE = 100
_STATUS_FIELDS = "id,name,language,status,rejected_reason,category"


def _id_field(**options: Any) -> serializers.RegexField:
    return regex_field(r"^[\w-]+\Z", "Enter the id that Meta shows.", max_length=40, **options)


class MetaSettings(Strict):
    access_token = SecretField()
    phone_number_id = _id_field()
    waba_id = _id_field()
    app_secret = SecretField(required=False)
    verify_token = SecretField(required=False)
    app_id = _id_field(required=False)
    api_version = serializers.RegexField(r"^v\d{1,3}\.\d\Z", required=False)
    base_url = UrlField(required=False)


class Meta(HttpProvider, TemplateManager):
    name = "meta"
    channel = Channel.WHATSAPP
    settings_schema = MetaSettings
    account_setting = "waba_id"
    setup_steps = (
        "Save the app's secret in this config, and a verify token of your choice.",
        "In Meta's App Dashboard, open WhatsApp → Configuration. Enter the URL below and the"
        " verify token. Meta's check of them is the first call.",
        "Subscribe to the fields messages, user_preferences, message_template_status_update and"
        " template_category_update.",
        "Make sure that the app is subscribed to the WhatsApp Business account. If the app has"
        " several numbers, set each number's webhook override to the URL of its own config.",
    )
    explain = staticmethod(errors.explain)
    as_submitted = staticmethod(number_buttons)

    def __init__(self, settings: Mapping[str, Any]) -> None:
        super().__init__(settings)
        base_url = settings.get("base_url", DEFAULT_BASE_URL).rstrip("/")
        self._url = f"{base_url}/{settings.get('api_version', DEFAULT_API_VERSION)}"
        self._credentials = {"Authorization": f"Bearer {settings['access_token']}"}
        self._templates_path = f"{settings['waba_id']}/message_templates"

    async def request(self, message: Message, exchange: Exchange) -> Request:
        envelope = {
            "messaging_product": "whatsapp",
            "to": message.address,
            "biz_opaque_callback_data": message.id,
        }
        url = f"{self._url}/{self.settings['phone_number_id']}/messages"
        return Request(url, credentials=self._credentials, json=envelope | _build_content(message))

    def receipt(self, reply: Reply) -> Receipt:
        [sent] = reply.json()["messages"]
        return Receipt(provider_id=sent["id"], detail=sent.get("message_status", ""))

    def hear(self, request: HttpRequest, url: str) -> ParsedCallback:
        return callbacks.verify_and_parse(request, self.settings)

    async def submit(self, draft: Draft) -> TemplateStatus:
        header = draft.wording.get("header") or {}
        has_media = header.get("type") in MEDIA_TYPES
        handle = await self._upload_example(header.get("example", "")) if has_media else ""
        identity = {"name": draft.name, "language": draft.language.replace("-", "_")}
        definition = build_template(draft.wording, handle)
        fields = {**identity, "category": draft.category.upper(), **definition}
        state = _parse_status(identity | await self._call_api(self._templates_path, fields))
        # The reply to a submission does not include the reason for a rejection.
        return await self.status(state.provider_id) if state.status == "rejected" else state

    async def status(self, provider_id: str) -> TemplateStatus:
        return _parse_status(await self._call_api(f"{quote(provider_id)}?fields={_STATUS_FIELDS}"))

    async def template_page(self, cursor: str) -> tuple[list[ListedTemplate], str]:
        query = {"fields": f"{_STATUS_FIELDS},components", "limit": PAGE_SIZE}
        if cursor:
            query["after"] = cursor
        page = await self._call_api(f"{self._templates_path}?{urlencode(query)}")
        listed = [
            ListedTemplate(_parse_status(item), item["category"].lower(), parse_wording(item))
            for item in page["data"]
        ]
        paging = page.get("paging", {})
        return listed, paging["cursors"]["after"] if paging.get("next") else ""

    async def _call_api(self, path: str, body: Any = None) -> dict[str, Any]:
        url, method = f"{self._url}/{path}", "GET" if body is None else "POST"
        return await self._fetch(Request(url, method, credentials=self._credentials, json=body))

    async def _fetch(self, request: Request) -> dict[str, Any]:
        reply = await self.http.fetch(request)
        if not reply.ok:
            raise errors.explain(reply)
        return reply.json()

    async def _upload_example(self, url: str) -> str:
        """Upload the example of a media header, which Meta needs for review. Return its handle."""
        example = await self._download_example(url)
        file_info = {
            "file_name": "sample",
            "file_length": len(example.body),
            "file_type": example.headers.get("Content-Type", "").partition(";")[0],
        }
        app = self.settings.get("app_id", "app")
        session = await self._call_api(f"{app}/uploads?{urlencode(file_info)}", {})
        upload = Request(
            f"{self._url}/{session['id']}",
            headers={"file_offset": "0"},
            credentials={"Authorization": f"OAuth {self.settings['access_token']}"},
            body=example.body,
        )
        return str((await self._fetch(upload))["h"])

    async def _download_example(self, url: str) -> Reply:
        try:
            example = await self.http.fetch(Request(url, "GET"))
        except BadConfig as error:
            raise BadContent(f"The header's example cannot be fetched: {error}") from None
        if not example.ok:
            raise BadContent(f"The header's example returned HTTP {example.status}.")
        if len(example.body) >= MAX_REPLY_BYTES:
            raise BadContent("The header's example must be smaller than 1 MB.")
        return example


def _build_content(message: Message) -> dict[str, Any]:
    if template := message.whatsapp:
        language = {"code": template.language.replace("-", "_")}
        parts = build_parameters(template)
        fields = {"name": template.name, "language": language, "components": parts}
        return {"type": "template", "template": fields}
    check_text_length(message.text, MAX_TEXT_LENGTH, "WhatsApp")
    return {"type": "text", "text": {"body": message.text}}


def _parse_status(item: Mapping[str, Any]) -> TemplateStatus:
    return normalise_status(
        item["id"],
        item["name"],
        item["language"],
        item["status"],
        item.get("rejected_reason"),
        item.get("category") or "",
    )
