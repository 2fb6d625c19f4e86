"""The baseline's tables."""

from uuid import uuid4

from django.db import models


class Tenant(models.Model):
    slug = models.SlugField(unique=True)
    key_hash = models.CharField(max_length=64, unique=True)
    url = models.URLField()
    secret = models.CharField(max_length=64)


class Event(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid4)
    tenant = models.ForeignKey(Tenant, models.CASCADE)
    type = models.CharField(max_length=200)
    source = models.CharField(max_length=200)
    data = models.JSONField()
    created_at = models.DateTimeField(auto_now_add=True)


class Delivery(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid4)
    event = models.ForeignKey(Event, models.CASCADE)
    status = models.CharField(max_length=10, default="pending")
    attempt_count = models.IntegerField(default=0)
    reply_status = models.IntegerField(null=True)
    attempted_at = models.DateTimeField(null=True)
