from tenants.models.audit import AuditEntry
from tenants.models.keys import ApiKey, Scope
from tenants.models.tenants import Tenant
from tenants.models.tries import Tries
from tenants.models.users import Member, Role, User

__all__ = ["ApiKey", "AuditEntry", "Member", "Role", "Scope", "Tenant", "Tries", "User"]
