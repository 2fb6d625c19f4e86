"""WhatsApp through Twilio: the Messages API sends, and the Content API holds the templates."""

import json
from typing import Any
from urllib.parse import quote

from yarl import URL

from channels_app.callbacks import TemplateStatus
from channels_app.errors import BadContent
from channels_app.http import Request
from channels_app.messages import Channel, Message
from channels_app.providers.twilio import templates
from channels_app.providers.twilio.errors import explain
from channels_app.providers.twilio.sms import TwilioSms
from channels_app.whatsapp.manager import Draft, ListedTemplate, TemplateManager, normalise_status

CONTENT_API_URL = "https://content.twilio.com"
PAGE_SIZE = 100


class TwilioWhatsApp(TwilioSms, TemplateManager):
    channel = Channel.WHATSAPP
    address_prefix = "whatsapp:"
    account_setting = "account_sid"
    sends_by_id = True
    setup_steps = (
        "Receipts need no set-up, because each message asks for them.",
        "For STOP replies, open the WhatsApp sender in Twilio's console. Set the webhook for"
        " incoming messages to the URL below, with HTTP POST.",
        "To check it, send a message through a rule. Send a test does not ask for a receipt.",
    )

    def build_content(self, message: Message) -> dict[str, str]:
        if not (template := message.whatsapp):
            return super().build_content(message)
        if not template.provider_id:
            raise BadContent(f"The template {template.name} has no Twilio content SID.")
        values = json.dumps(templates.build_parameters(template), ensure_ascii=False)
        return {"content_sid": template.provider_id, "content_variables": values}

    async def submit(self, draft: Draft) -> TemplateStatus:
        sid = draft.provider_id
        if not sid:
            identity = {"friendly_name": draft.name, "language": draft.language.replace("-", "_")}
            definition = templates.build_template(draft.wording)
            sid = (await self._call_api("Content", identity | definition))["sid"]
        approval = await self._call_api(
            f"Content/{quote(sid)}/ApprovalRequests/whatsapp",
            {"name": draft.name, "category": draft.category.upper()},
        )
        return _parse_status(sid, draft.name, draft.language, approval)

    async def status(self, provider_id: str) -> TemplateStatus:
        approvals = await self._call_api(f"Content/{quote(provider_id)}/ApprovalRequests")
        return _parse_status(provider_id, "", "", approvals["whatsapp"])

    async def template_page(self, cursor: str) -> tuple[list[ListedTemplate], str]:
        query = cursor or f"PageSize={PAGE_SIZE}"
        page = await self._call_api(f"ContentAndApprovals?{query}")
        listed = [
            ListedTemplate(
                _parse_status(item["sid"], item["friendly_name"], item["language"], approval),
                (approval.get("category") or "utility").lower(),
                templates.parse_wording(item),
            )
            for item in page["contents"]
            for approval in [item.get("approval_requests") or {}]
        ]
        # Only the query is kept, so that the credentials never go to a host named in a reply.
        return listed, URL(page["meta"].get("next_page_url") or "").raw_query_string

    async def _call_api(self, path: str, body: Any = None) -> dict[str, Any]:
        url = f"{CONTENT_API_URL if self.is_twilio_host else self.base_url}/v1/{path}"
        method = "GET" if body is None else "POST"
        reply = await self.http.fetch(Request(url, method, credentials=self.credentials, json=body))
        if not reply.ok:
            raise explain(reply)
        return reply.json()


def _parse_status(sid: str, name: str, language: str, approval: dict[str, Any]) -> TemplateStatus:
    status = approval.get("status") or "unsubmitted"
    return normalise_status(sid, name or "", language, status, approval.get("rejection_reason"))
