"""What a new install or tenant should do next."""

from dataclasses import dataclass

from channels_app.models import ChannelConfig
from notifications.admin.scope import Scope
from notifications.models import Event, Rule, Template
from tenants.access import Right
from tenants.admin import rights
from tenants.admin.display import url_of
from tenants.models import Tenant

# Each with the admin page where it is taken.
STEPS = (
    ("Add a channel config", "Your account at a provider.", ChannelConfig, "add"),
    ("Write a template", "The words of a message.", Template, "add"),
    ("Add a rule", "Which events matter, and to whom.", Rule, "add"),
    ("Send an event", "Try one here, or post one to the API.", Event, "test"),
)


@dataclass(frozen=True, slots=True)
class Step:
    title: str
    why: str
    url: str
    done: bool = False


def first_steps(scope: Scope) -> list[Step]:
    """There are none once an event has come and something could carry it."""
    if not scope.offered and rights.is_operator(scope.request):
        why = "A tenant is a team or customer. It owns everything else."
        return [Step("Create a tenant", why, url_of(Tenant, page="add"))]
    if not (tenant := scope.only):
        return []
    has_config, has_event = ChannelConfig.serving(tenant.pk).exists(), scope.rows(Event).exists()
    has_rule = scope.rows(Rule).exists()
    if has_event and (has_config or has_rule):
        return []
    # A rule needs no template.
    taken = (has_config, has_rule or Template.serving(tenant.pk).exists(), has_rule, has_event)
    may_edit = rights.may(scope.request, Right.EDIT, tenant.pk)
    return [
        Step(title, why, url_of(model, page=page, tenant=tenant.slug) if may_edit else "", done)
        for (title, why, model, page), done in zip(STEPS, taken, strict=True)
    ]
