"""Imports the templates that a config's account already has."""

import re
from typing import Any

from rest_framework.exceptions import ValidationError

from channels_app.configs import Config
from channels_app.models import ChannelConfig, WhatsAppTemplate
from channels_app.sender import sender
from channels_app.whatsapp import approvals
from channels_app.whatsapp.errand import MADE_NAME
from channels_app.whatsapp.manager import Listed, Status
from channels_app.whatsapp.serializers import WhatsAppTemplateSchema
from channels_app.whatsapp.wording import reads_alike
from tenants import writes
from tenants.api.problems import describe


class _Skipped(Exception):
    pass


def sync(config: ChannelConfig, author: writes.Author) -> dict[str, Any]:
    """Raises a SendError if the provider cannot be listed."""
    known = {each.provider_id: each for each in approvals.managed(config)}
    listing: list[Listed] = sender().call(Config.of(config).account, _list)
    report: dict[str, Any] = {"imported": [], "skipped": []}
    refreshed = []
    for item in listing:
        state = item.state
        if approval := known.get(state.provider_id):
            refreshed.append((approval, approvals.adopted(item)))
        elif not MADE_NAME.fullmatch(state.name):
            entry = {"name": state.name, "language": state.language}
            try:
                report["imported"].append(entry | {"key": _import(item, config, author)})
            except _Skipped as reason:
                report["skipped"].append(entry | {"reason": str(reason)})
    approvals.apply(config, refreshed)
    return report


def _list(provider: Any) -> Any:
    return provider.templates()


def _import(item: Listed, config: ChannelConfig, author: writes.Author) -> str:
    if item.wording is None:
        raise _Skipped("Tidings cannot send this kind of template.")
    if item.state.status == Status.NEW:
        raise _Skipped("It has not been submitted for approval.")
    key, language = re.sub(r"[^a-z0-9_]+", "_", item.state.name.lower()), item.state.language
    with writes.changing(author.tenant_id):
        namesakes = WhatsAppTemplate.serving(author.tenant_id).filter(key=key)
        template = max(namesakes, key=lambda each: each.tenant_id is not None, default=None)
        if template and language in template.content:
            if not reads_alike(template.content[language], item.wording):
                raise _Skipped(f"{key} already has other words in this language.")
        elif template and template.tenant_id != author.tenant_id:
            raise _Skipped(f"{key} is a shared template.")
        else:
            template = _add_language(template, key, item, author)
        approvals.put(template, config, language, approvals.adopted(item))
    return key


def _add_language(
    template: WhatsAppTemplate | None, key: str, item: Listed, author: writes.Author
) -> WhatsAppTemplate:
    content = {**(template.content if template else {}), item.state.language: item.wording}
    data = {"content": content} | ({} if template else {"key": key, "category": item.category})
    context = {"tenant_id": author.tenant_id}
    serializer = WhatsAppTemplateSchema(template, data, partial=bool(template), context=context)
    try:
        saved: WhatsAppTemplate = writes.save(serializer, author).instance
    except ValidationError as error:
        raise _Skipped(describe(error)) from None
    return saved
