"""WhatsApp through Twilio: the Messages API sends, and the Content API holds the templates."""

import json
from typing import Any
from urllib.parse import quote, urlencode

from yarl import URL

from channels_app.callbacks import TemplateStatus
from channels_app.errors import BadContent
from channels_app.http import Request
from channels_app.messages import Channel, Message
from channels_app.providers.twilio.content import content_of, values_of, wording_of
from channels_app.providers.twilio.errors import explain
from channels_app.providers.twilio.sms import TwilioSms
from channels_app.whatsapp.manager import Draft, Listed, TemplateManager, verdict

CONTENT_URL = "https://content.twilio.com"
PAGE_SIZE = 100


class TwilioWhatsApp(TwilioSms, TemplateManager):
    channel = Channel.WHATSAPP
    prefix = "whatsapp:"
    account_setting = "account_sid"
    sends_by_id = True

    def content(self, message: Message) -> dict[str, str]:
        if not (template := message.whatsapp):
            return super().content(message)
        if not template.provider_id:
            raise BadContent(f"The template {template.name} has no Twilio content SID.")
        values = json.dumps(values_of(template), ensure_ascii=False)
        return {"content_sid": template.provider_id, "content_variables": values}

    async def submit(self, draft: Draft) -> TemplateStatus:
        sid = draft.provider_id
        if not sid:
            about = {"friendly_name": draft.name, "language": draft.language.replace("-", "_")}
            sid = (await self._ask("Content", about | content_of(draft.wording)))["sid"]
        approval = await self._ask(
            f"Content/{quote(sid)}/ApprovalRequests/whatsapp",
            {"name": draft.name, "category": draft.category.upper()},
        )
        return _state(sid, draft.name, draft.language, approval)

    async def status(self, provider_id: str) -> TemplateStatus:
        found = await self._ask(f"Content/{quote(provider_id)}/ApprovalRequests")
        return _state(provider_id, "", "", found["whatsapp"])

    async def page(self, cursor: str) -> tuple[list[Listed], str]:
        page = await self._ask(
            f"ContentAndApprovals?{cursor or urlencode({'PageSize': PAGE_SIZE})}"
        )
        listed = [
            Listed(
                _state(item["sid"], item["friendly_name"], item["language"], approval),
                (approval.get("category") or "utility").lower(),
                wording_of(item),
            )
            for item in page["contents"]
            for approval in [item.get("approval_requests") or {}]
        ]
        # Only the query is taken: the credentials go to no host that a reply names.
        return listed, URL(page["meta"].get("next_page_url") or "").raw_query_string

    async def _ask(self, path: str, body: Any = None) -> dict[str, Any]:
        url = f"{CONTENT_URL if self.is_direct else self.base_url}/v1/{path}"
        method = "GET" if body is None else "POST"
        reply = await self.http.fetch(Request(url, method, credentials=self.credentials, json=body))
        if not reply.ok:
            raise explain(reply)
        return reply.json()


def _state(sid: str, name: str, language: str, approval: dict[str, Any]) -> TemplateStatus:
    word = approval.get("status") or "unsubmitted"
    return verdict(sid, name or "", language, word, approval.get("rejection_reason"))
