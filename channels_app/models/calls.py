"""The base model of a row whose URL a vendor calls. It records whether the set-up works."""

from datetime import timedelta

from django.db import models
from django.utils import timezone

MAX_REFUSAL_LENGTH = 300
# Anyone can cause a refusal, so a process records at most one for each row in this time.
REFUSAL_INTERVAL = timedelta(minutes=1)


class ReceivesCalls(models.Model):
    """Call its methods on the instance that the process caches, so that most calls run no query.

    They bypass `tenants.writes`, because a call is not a change of configuration.
    """

    first_call_at = models.DateTimeField(null=True, editable=False)
    refused_at = models.DateTimeField(null=True, editable=False)
    refusal = models.TextField(blank=True, db_default="", default="", editable=False)

    class Meta:
        abstract = True

    def record_call(self) -> None:
        """Record the first accepted call, and forget the refusals that came during the set-up."""
        if self.first_call_at is None:
            now = timezone.now()
            row = type(self)._default_manager.filter(pk=self.pk, first_call_at=None)
            row.update(first_call_at=now, refused_at=None, refusal="")
            self.first_call_at, self.refused_at = now, None

    def record_refusal(self, reason: str, *, only_before_first_call: bool = False) -> None:
        now = timezone.now()
        is_too_soon = self.refused_at and now - self.refused_at < REFUSAL_INTERVAL
        if is_too_soon or (only_before_first_call and self.first_call_at):
            return
        self.refused_at = now
        row = type(self)._default_manager.filter(pk=self.pk)
        if only_before_first_call:
            row = row.filter(first_call_at=None)
        row.update(refused_at=now, refusal=reason.replace("\0", "")[:MAX_REFUSAL_LENGTH])
