"""Templates and their immutable versions."""

from django.db import models

from notifications.models.fields import JsonTextField, new_id
from tenants.models import Tenant
from tenants.models.shared import Shareable


class Template(Shareable):
    layout = models.CharField(
        max_length=100,
        null=True,
        blank=True,
        help_text="The key of a template whose HTML wraps this one's, at {{ content }}.",
    )
    default_locale = models.CharField(max_length=35, default="en")
    content = JsonTextField(default=dict)
    # For previews only, so it is not part of a version.
    sample = JsonTextField(default=dict, db_default={})
    version = models.PositiveIntegerField(default=0, editable=False)
    version_id = models.UUIDField(default=new_id, editable=False)


class TemplateVersion(models.Model):
    """Never changed, and kept after its template is deleted: deliveries still render from it."""

    id = models.UUIDField(primary_key=True, default=new_id)
    tenant = models.ForeignKey(Tenant, models.CASCADE, null=True, related_name="+")
    template = models.ForeignKey(Template, models.SET_NULL, null=True, related_name="versions")
    version = models.PositiveIntegerField()
    layout = models.CharField(max_length=100, null=True)
    default_locale = models.CharField(max_length=35)
    content = JsonTextField()
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.template or 'A deleted template'}, version {self.version}"
