"""Finds the phone number of a person whose WhatsApp reply has only a user id.

WhatsApp may hide the number of someone who has a user name. Receipts and other replies pair the
two, so each pair is stored. A keyword from an unknown user id is kept until its number is known.
"""

from collections.abc import Iterator

from channels_app.callbacks import Keyword, KeywordReply, ParsedCallback
from channels_app.models import ChannelConfig, WhatsAppContact
from notifications.models import Delivery

_KEYWORD_FIELDS = ("keyword", "marketing_keyword")


def identify_replies(config: ChannelConfig, callback: ParsedCallback) -> Iterator[KeywordReply]:
    """Yield each stored keyword whose number is now known, and then those that came with one.

    A stored keyword is cleared only after the caller has applied it, so a crash loses none.
    """
    numbers = dict(callback.contacts)
    hidden = [reply for reply in callback.replies if reply.user_id and not reply.address]
    for reply in hidden:
        _keep_keyword(config, reply)
        if address := _quoted_address(config, reply):
            numbers[reply.user_id] = address
    contacts = WhatsAppContact.objects.filter(
        config=config, user_id__in={*numbers, *(reply.user_id for reply in hidden)}
    )
    stored = list(contacts)
    if new := numbers.items() - {(each.user_id, each.phone) for each in stored}:
        _save_numbers(config, sorted(new))
        stored = list(contacts.all())
    for contact in stored:
        for field in _KEYWORD_FIELDS:
            if contact.phone and (keyword := getattr(contact, field)):
                yield KeywordReply(Keyword(keyword), contact.phone)
                contacts.filter(pk=contact.pk, **{field: keyword}).update(**{field: ""})
    for reply in callback.replies:
        if reply.address:
            yield reply
        elif not reply.user_id and (address := _quoted_address(config, reply)):
            yield KeywordReply(reply.keyword, address)


def _keep_keyword(config: ChannelConfig, reply: KeywordReply) -> None:
    field = "marketing_keyword" if reply.keyword.is_marketing else "keyword"
    contact = WhatsAppContact(config=config, user_id=reply.user_id, **{field: reply.keyword})
    _upsert([contact], field)


def _quoted_address(config: ChannelConfig, reply: KeywordReply) -> str | None:
    if not reply.quoted_id:
        return None
    quoted = Delivery.objects.filter(provider_id=reply.quoted_id, lane__config=config)
    return next(iter(quoted.values_list("address", flat=True)), None)


def _save_numbers(config: ChannelConfig, pairs: list[tuple[str, str]]) -> None:
    _upsert([WhatsAppContact(config=config, user_id=u, phone=phone) for u, phone in pairs], "phone")


def _upsert(contacts: list[WhatsAppContact], field: str) -> None:
    WhatsAppContact.objects.bulk_create(
        contacts, update_conflicts=True, unique_fields=["config", "user_id"], update_fields=[field]
    )
