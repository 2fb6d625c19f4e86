"""The database models. `docs/concepts.md` explains the main ones."""

# ruff: noqa: F401
from notifications.models.addresses import EarlierAddress
from notifications.models.bulk import BulkJob
from notifications.models.deliveries import Attempt, Delivery, Receipt
from notifications.models.events import Attachment, Erasure, Event, IdempotencyKey
from notifications.models.lanes import DailyCount, Lane, RateLimitWindow
from notifications.models.notifications import Feed, Inbox, Notification, SkippedRecipient
from notifications.models.recipients import (
    Device,
    Preferences,
    Recipient,
    Subscription,
    Suppression,
    Topic,
)
from notifications.models.rollups import Heartbeat, Rollup, Total
from notifications.models.rules import Rule
from notifications.models.search import SearchBlock, SearchEntry, SearchNote
from notifications.models.sources import Source
from notifications.models.templates import Template, TemplateVersion
from notifications.models.timing import DigestEntry, Expansion, StepThrottle
from notifications.models.uploads import Upload, UploadBatch, UploadPiece, UploadRow
