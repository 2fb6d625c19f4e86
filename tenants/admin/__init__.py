from django.contrib import admin
from django.contrib.auth.models import Group

from tenants.admin import audit, keys, tenants, users

__all__ = ["audit", "keys", "tenants", "users"]

# Rights come from memberships.
admin.site.unregister(Group)
