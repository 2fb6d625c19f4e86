"""The audit log of configuration changes."""

from django.db import models

from tenants.models.tenants import Tenant


class AuditEntry(models.Model):
    """One change of configuration. It names the fields that changed and holds no values."""

    tenant = models.ForeignKey(Tenant, models.CASCADE, null=True, related_name="+")
    actor = models.CharField(max_length=300)
    action = models.CharField(max_length=20)
    kind = models.CharField(max_length=50)
    subject = models.CharField(max_length=300)
    fields = models.JSONField(default=list)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        verbose_name_plural = "audit entries"

    def __str__(self) -> str:
        return f"{self.actor} {self.action} {self.kind} {self.subject}"
