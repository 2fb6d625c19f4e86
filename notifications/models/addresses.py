"""The addresses that recipients had before their current ones."""

from django.db import models

from notifications.models.fields import UNCHECKED
from notifications.models.recipients import Recipient


class EarlierAddress(models.Model):
    """A phone number or a lower-case email address. Nothing is sent to it."""

    recipient = models.ForeignKey(Recipient, models.CASCADE, related_name="+", **UNCHECKED)
    address = models.CharField(max_length=254)

    class Meta:
        verbose_name_plural = "earlier addresses"
        constraints = [
            models.UniqueConstraint(fields=["recipient", "address"], name="earlier_address_once")
        ]

    def __str__(self) -> str:
        return self.address
