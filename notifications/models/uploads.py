"""Uploaded files that import recipients or send a template, and their progress."""

from typing import Any

from django.db import models

from notifications.models.fields import UNCHECKED, JsonTextField, new_id
from tenants.models import Tenant


class UploadKind(models.TextChoices):
    IMPORT = "import", "Import recipients"
    SEND = "send", "Send a template"


class UploadStatus(models.TextChoices):
    CHECKING = "checking"
    CHECKED = "checked"
    RUNNING = "running"
    DONE = "done"
    CANCELLING = "cancelling"
    CANCELLED = "cancelled"
    FAILED = "failed"


class Upload(models.Model):
    id = models.UUIDField(primary_key=True, default=new_id)
    tenant = models.ForeignKey(Tenant, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=10, choices=UploadKind)
    filename = models.CharField(max_length=255)
    options: Any = JsonTextField(default=dict)
    # The version of the template that the rows are checked against.
    pin: Any = JsonTextField(default=dict)
    status = models.CharField(max_length=10, choices=UploadStatus, default=UploadStatus.CHECKING)
    detail = models.TextField(blank=True, help_text="Why it failed.")
    columns: Any = JsonTextField(default=list)

    rows = models.PositiveIntegerField(default=0, help_text="Rows checked so far.")
    bad = models.PositiveIntegerField(default=0, help_text="Rows that cannot be used.")
    processed = models.PositiveIntegerField(default=0, help_text="Rows imported or queued.")
    created = models.PositiveIntegerField(default=0, help_text="Recipients that were new.")
    updated = models.PositiveIntegerField(default=0, help_text="Recipients that existed.")
    cancelled = models.PositiveIntegerField(default=0, help_text="Messages that a cancel stopped.")

    # The numbers of the last rows that were checked and processed.
    checked_to = models.PositiveIntegerField(default=0)
    processed_to = models.PositiveIntegerField(default=0)
    # Its last round-robin turn. Null while there is nothing to do.
    turn_at = models.DateTimeField(null=True)
    # Until then, only the worker that has the file open may work on it.
    lease_until = models.DateTimeField(null=True)
    # How often the file has been opened since a row was last checked.
    openings = models.PositiveSmallIntegerField(default=0)
    created_at = models.DateTimeField(auto_now_add=True)
    ended_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [
            models.Index(
                fields=["turn_at"], condition=models.Q(turn_at__isnull=False), name="upload_busy"
            )
        ]

    def __str__(self) -> str:
        return self.filename


class UploadPiece(models.Model):
    """A chunk of the file, kept until it has been checked."""

    upload = models.ForeignKey(Upload, models.CASCADE, related_name="pieces")
    content = models.BinaryField()

    def __str__(self) -> str:
        return f"Piece {self.pk}"


class UploadRow(models.Model):
    """A checked row. A valid one is deleted by the transaction that imports or queues it."""

    upload = models.ForeignKey(Upload, models.CASCADE, related_name="+", **UNCHECKED)
    number = models.PositiveIntegerField()
    # In an import, the recipient's id.
    key = models.CharField(max_length=200, null=True)
    # A refused row keeps only its id and addresses, by which export and erasure find it.
    value: Any = JsonTextField(null=True)
    errors: Any = JsonTextField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["upload", "number"], name="upload_row_once")]
        indexes = [
            models.Index(
                fields=["key", "upload"],
                condition=models.Q(key__isnull=False),
                name="upload_row_key",
            ),
            models.Index(
                fields=["upload", "number"],
                condition=models.Q(errors__isnull=False),
                name="upload_row_bad",
            ),
        ]

    def __str__(self) -> str:
        return f"Row {self.number}"


class UploadBatch(models.Model):
    """The events that one batch of a send created, kept so that a cancel can find them."""

    upload = models.ForeignKey(Upload, models.CASCADE, related_name="batches")
    event_ids: Any = JsonTextField()

    def __str__(self) -> str:
        return f"Batch {self.pk}"
