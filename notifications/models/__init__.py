from notifications.models.deliveries import Attempt, Delivery, Receipt
from notifications.models.notifications import Notification
from notifications.models.events import Attachment, Event, IdempotencyKey
from notifications.models.lanes import Allowance, Lane
from notifications.models.recipients import Device, Recipient, Suppression
from notifications.models.rules import Rule
from notifications.models.sources import Source
from notifications.models.templates import Template, TemplateVersion

__all__ = [
    "Allowance",
    "Attachment",
    "Attempt",
    "Delivery",
    "Device",
    "Event",
    "IdempotencyKey",
    "Lane",
    "Notification",
    "Receipt",
    "Recipient",
    "Rule",
    "Source",
    "Suppression",
    "Template",
    "TemplateVersion",
]
