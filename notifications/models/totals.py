from django.db import models


class Total(models.Model):
    """How often a delivery has reached a status. Unlike a rollup, it never goes down."""

    channel = models.CharField(max_length=10)
    status = models.CharField(max_length=10)
    within_ms = models.IntegerField(help_text="A bound on the time to send; 0 if it is no send.")
    count = models.BigIntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["channel", "status", "within_ms"], name="one_total")
        ]

    def __str__(self) -> str:
        return f"{self.count} {self.channel} {self.status}"
