"""Posts an Adaptive Card to a Microsoft Teams workflow."""

import re
from typing import Any

import msgspec

from channels_app.errors import BadConfig, SendError
from channels_app.http import Reply, status_error
from channels_app.providers.chat import ChatProvider, encode_link

_TURNED_OFF_CODE = "WorkflowTriggerIsNotEnabled"
# A card runs {{DATE(…)}} and {{TIME(…)}} in any text, unless a word joiner separates the braces.
_CARD_FUNCTION = re.compile(r"\{(?=\{(DATE|TIME)\()")


def _paragraph(text: str, **style: str) -> dict[str, Any]:
    """A paragraph of plain text. Teams parses Markdown in a TextBlock, but not in a TextRun."""
    run = {"type": "TextRun", "text": _CARD_FUNCTION.sub("{\u2060", text), **style}
    return {"type": "RichTextBlock", "inlines": [run]}


class Teams(ChatProvider):
    name = "teams"
    max_size = 28_000

    def build_payload(self, subject: str, text: str, url: str) -> dict[str, Any]:
        link = encode_link(url)
        body = [_paragraph(subject, weight="Bolder", size="Medium")] if subject else []
        body += [_paragraph(part) for part in (text, "" if link else url) if part]
        card = {
            "type": "AdaptiveCard",
            "version": "1.2",
            "body": body,
            "actions": [{"type": "Action.OpenUrl", "title": "Open", "url": link}] if link else [],
        }
        attachment = {"contentType": "application/vnd.microsoft.card.adaptive", "content": card}
        return {"type": "message", "attachments": [attachment]}

    def payload_size(self, payload: dict[str, Any]) -> int:
        return len(msgspec.json.encode(payload))

    def explain(self, reply: Reply) -> SendError:
        error = reply.json()["error"]
        if error.get("code") == _TURNED_OFF_CODE:
            return BadConfig("The Teams workflow is turned off or suspended.")
        return status_error(reply, error["message"])
