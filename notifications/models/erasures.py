from django.db import models

from notifications.models.events import Event


class Erasure(models.Model):
    """An event that named someone who was erased. Its data goes once nothing of it is pending."""

    event = models.OneToOneField(
        Event, models.CASCADE, primary_key=True, related_name="+", db_constraint=False
    )

    def __str__(self) -> str:
        return str(self.event_id)
