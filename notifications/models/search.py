"""The search index. `notifications.search.blocks` explains its design."""

from django.db import models

from notifications.models.fields import UNCHECKED
from tenants.models import Tenant


class SearchNote(models.Model):
    """Notifications that await indexing, written in the transaction that made or changed them."""

    tenant = models.ForeignKey(Tenant, models.CASCADE, related_name="+", **UNCHECKED)
    ids = models.TextField()
    size = models.IntegerField()
    if_missing = models.BooleanField(help_text="Skip those that are already indexed.")
    due_at = models.DateTimeField()

    class Meta:
        indexes = [
            models.Index(fields=["due_at"], name="search_note_due"),
            models.Index(fields=["tenant", "id"], name="search_note_of_tenant"),
        ]

    def __str__(self) -> str:
        return f"{self.size} to index"


class SearchEntry(models.Model):
    """One notification's words, in order, under the notification's id."""

    id = models.UUIDField(primary_key=True)
    tenant = models.ForeignKey(Tenant, models.CASCADE, related_name="+", **UNCHECKED)
    block = models.BigIntegerField(help_text="0 until it is in a block.")
    words = models.TextField()

    class Meta:
        verbose_name_plural = "search entries"
        indexes = [models.Index(fields=["tenant", "block"], name="search_entry_of_block")]

    def __str__(self) -> str:
        return str(self.id)


class SearchBlock(models.Model):
    """The distinct terms of some entries. It is never updated: only written and deleted."""

    tenant = models.ForeignKey(Tenant, models.CASCADE, related_name="+", **UNCHECKED)
    oldest = models.UUIDField()
    newest = models.UUIDField()
    terms = models.TextField()

    class Meta:
        indexes = [models.Index(fields=["tenant", "newest", "oldest"], name="search_block_in_time")]

    def __str__(self) -> str:
        return f"{self.oldest} to {self.newest}"
