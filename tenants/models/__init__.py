from tenants.models.audit import AuditEntry
from tenants.models.keys import ApiKey, Scope
from tenants.models.submissions import Submission
from tenants.models.tenants import Tenant
from tenants.models.throttle import ThrottleCount
from tenants.models.users import Member, Role, User

__all__ = [
    "ApiKey", "AuditEntry", "Member", "Role", "Scope", "Submission", "Tenant", "ThrottleCount",
    "User",
]  # fmt: skip
