"""Imports the templates that a config's account already has."""

import re
from typing import Any, cast

from rest_framework.exceptions import ValidationError

from channels_app.configs import Config
from channels_app.models import ChannelConfig, WhatsAppTemplate
from channels_app.transport.sender import get_sender
from channels_app.whatsapp import approvals
from channels_app.whatsapp.manager import ApprovalStatus, ListedTemplate, TemplateManager
from channels_app.whatsapp.serializers import BaseTemplateSerializer
from channels_app.whatsapp.template_sync import GENERATED_NAME_PATTERN
from channels_app.whatsapp.wording import is_same_message
from tenants import writes
from tenants.api.problems import first_error_message


class _SkippedError(Exception):
    """A template is not imported. The message says why."""


def import_templates(config: ChannelConfig, author: writes.Author) -> dict[str, Any]:
    """Import new templates and refresh known ones. Raises a SendError if the listing fails."""
    known = {each.provider_id: each for each in approvals.managed_approvals(config)}
    sender, account = get_sender(), Config.from_row(config).account
    listing = sender.call(account, lambda provider: cast(TemplateManager, provider).templates())
    report: dict[str, Any] = {"imported": [], "skipped": []}
    refreshed = []
    for item in listing:
        state = item.state
        if approval := known.get(state.provider_id):
            refreshed.append((approval, approvals.listing_changes(item)))
        elif not GENERATED_NAME_PATTERN.fullmatch(state.name):
            entry = {"name": state.name, "language": state.language}
            try:
                report["imported"].append(entry | {"key": _import_template(item, config, author)})
            except _SkippedError as reason:
                report["skipped"].append(entry | {"reason": str(reason)})
    approvals.save_changes(config, refreshed)
    return report


def _import_template(item: ListedTemplate, config: ChannelConfig, author: writes.Author) -> str:
    if item.wording is None:
        raise _SkippedError("Tidings cannot send this kind of template.")
    if item.state.status == ApprovalStatus.NEW:
        raise _SkippedError("It has not been submitted for approval.")
    key, language = re.sub(r"[^a-z0-9_]+", "_", item.state.name.lower()), item.state.language
    with writes.config_transaction(author.tenant_id):
        with_same_key = WhatsAppTemplate.available_to(author.tenant_id).filter(key=key)
        template = max(with_same_key, key=lambda each: each.tenant_id is not None, default=None)
        if template and language in template.content:
            if not is_same_message(template.content[language], item.wording):
                raise _SkippedError(f"{key} already has other content in this language.")
        elif template and template.tenant_id != author.tenant_id:
            raise _SkippedError(f"{key} is a shared template.")
        else:
            template = _add_language(template, key, item, author)
        approvals.set_approval(template, config, language, approvals.listing_changes(item))
    return key


def _add_language(
    template: WhatsAppTemplate | None, key: str, item: ListedTemplate, author: writes.Author
) -> WhatsAppTemplate:
    content = {**(template.content if template else {}), item.state.language: item.wording}
    data = {"content": content} | ({} if template else {"key": key, "category": item.category})
    context = {"tenant_id": author.tenant_id}
    serializer = BaseTemplateSerializer(template, data, partial=bool(template), context=context)
    try:
        saved: WhatsAppTemplate = writes.save(serializer, author).instance
    except ValidationError as error:
        raise _SkippedError(first_error_message(error)) from None
    return saved
