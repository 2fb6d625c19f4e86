from django.contrib import admin
from django.contrib.auth.models import Group

from tenants.admin import audit, keys, people, tenants

__all__ = ["audit", "keys", "people", "tenants"]

# Rights come from memberships.
admin.site.unregister(Group)
