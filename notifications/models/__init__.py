from notifications.models.deliveries import Attempt, Delivery, Receipt
from notifications.models.notifications import Feed, Inbox, Notification
from notifications.models.events import Attachment, Event, IdempotencyKey
from notifications.models.lanes import Allowance, Lane
from notifications.models.recipients import Device, Recipient, Suppression
from notifications.models.rules import Rule
from notifications.models.search import SearchBlock, SearchEntry, SearchNote
from notifications.models.sources import Source
from notifications.models.templates import Template, TemplateVersion

__all__ = [
    "Allowance",
    "Attachment",
    "Attempt",
    "Delivery",
    "Device",
    "Event",
    "Feed",
    "IdempotencyKey",
    "Inbox",
    "Lane",
    "Notification",
    "Receipt",
    "Recipient",
    "Rule",
    "SearchBlock",
    "SearchEntry",
    "SearchNote",
    "Source",
    "Suppression",
    "Template",
    "TemplateVersion",
]
