"""Rules: which events matter, who is notified, and in which steps."""

from django.db import models

from notifications.models.fields import JsonTextField
from notifications.states import Priority
from tenants.models import Tenant


class Rule(models.Model):
    tenant = models.ForeignKey(Tenant, models.CASCADE, related_name="+")
    key = models.CharField(max_length=100)
    event_type = models.CharField(
        max_length=200, blank=True, help_text="A type, or a pattern such as order.*. Empty: all."
    )
    source = models.CharField(max_length=200, blank=True, help_text="Empty matches every source.")
    condition = models.TextField(blank=True, help_text="Liquid, such as data.total > 100.")
    to = JsonTextField(default=list, blank=True)
    category = models.CharField(max_length=100, blank=True)
    required = models.BooleanField(
        default=False, help_text="Send despite preferences, unsubscribes and complaints."
    )
    priority = models.SmallIntegerField(choices=Priority, null=True, blank=True)
    ttl = models.PositiveIntegerField(null=True, blank=True)
    steps = JsonTextField(default=list)
    active = models.BooleanField(default=True)
    created_at = models.DateTimeField(auto_now_add=True)
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tenant", "key"], name="rule_key_once")]

    def __str__(self) -> str:
        return self.key
