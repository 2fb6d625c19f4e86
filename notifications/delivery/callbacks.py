"""Acts on what a vendor's callback reports: receipts, template changes, STOP and START."""

from channels_app.callbacks import Keyword, KeywordReply, ParsedCallback
from channels_app.models import ChannelConfig
from notifications.delivery import receipts
from notifications.delivery.whatsapp.contacts import identify_replies
from notifications.delivery.whatsapp.waiting import apply_template_changes
from notifications.models import Delivery, Recipient
from notifications.recipients import suppressions
from notifications.recipients.suppressions import Reason

_STOP_DETAILS = {
    Keyword.STOP: "They replied STOP.",
    Keyword.STOP_MARKETING: "They stopped marketing messages in WhatsApp.",
}


def apply_callback(callback: ParsedCallback, config: ChannelConfig) -> None:
    receipts.store_receipts(config.pk, callback.receipts)
    has_template_news = callback.templates or callback.categories
    if has_template_news and (current := ChannelConfig.objects.filter(pk=config.pk).first()):
        apply_template_changes(current, callback)
    if callback.replies or callback.contacts:
        for reply in identify_replies(config, callback):
            _apply_keyword(reply, config)


def _apply_keyword(reply: KeywordReply, config: ChannelConfig) -> None:
    reason = Reason.MARKETING_STOP if reply.keyword.is_marketing else Reason.STOP
    spellings = suppressions.stored_forms(config.channel, reply.address)
    for tenant_id in _tenants_concerned(config, spellings):
        if detail := _STOP_DETAILS.get(reply.keyword):
            address = _own_spelling(tenant_id, spellings)
            suppressions.suppress(tenant_id, config.channel, address, reason, detail)
        else:
            suppressions.lift(tenant_id, config.channel, reply.address, reason)


def _tenants_concerned(config: ChannelConfig, spellings: list[str]) -> set[int]:
    """With a shared config, only the tenants that have sent to the address may learn of it."""
    if config.tenant_id:
        return {config.tenant_id}
    sent = Delivery.objects.filter(lane__config=config, address__in=spellings)
    return set(sent.values_list("tenant_id", flat=True).distinct())


def _own_spelling(tenant_id: int, spellings: list[str]) -> str:
    """The spelling by which the tenant would look for the entry. It holds for the others too."""
    stored = Recipient.objects.filter(tenant=tenant_id, phone__in=spellings)
    return next(iter(stored.values_list("phone", flat=True)[:1]), spellings[0])
