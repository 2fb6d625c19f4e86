from notifications.models.bulk import BulkJob
from notifications.models.caps import DailyCount
from notifications.models.deliveries import Attempt, Delivery, Receipt
from notifications.models.erasures import Erasure
from notifications.models.events import Attachment, Event, IdempotencyKey
from notifications.models.lanes import Allowance, Lane
from notifications.models.notifications import Feed, Inbox, Notification
from notifications.models.recipients import (
    Device,
    Preferences,
    Recipient,
    Subscription,
    Suppression,
    Topic,
)
from notifications.models.rollups import Heartbeat, Rollup
from notifications.models.rules import Rule
from notifications.models.search import SearchBlock, SearchEntry, SearchNote
from notifications.models.sources import Source
from notifications.models.templates import Template, TemplateVersion
from notifications.models.timing import DigestEntry, Expansion, Tally
from notifications.models.totals import Total
from notifications.models.uploads import Upload, UploadBatch, UploadPiece, UploadRow

__all__ = [
    "Allowance",
    "Attachment",
    "Attempt",
    "BulkJob",
    "DailyCount",
    "Delivery",
    "Device",
    "DigestEntry",
    "Erasure",
    "Event",
    "Expansion",
    "Feed",
    "Heartbeat",
    "IdempotencyKey",
    "Inbox",
    "Lane",
    "Notification",
    "Preferences",
    "Receipt",
    "Recipient",
    "Rollup",
    "Rule",
    "SearchBlock",
    "SearchEntry",
    "SearchNote",
    "Source",
    "Subscription",
    "Suppression",
    "Tally",
    "Template",
    "TemplateVersion",
    "Topic",
    "Total",
    "Upload",
    "UploadBatch",
    "UploadPiece",
    "UploadRow",
]
