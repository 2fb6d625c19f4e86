"""The dashboard's checklist for a new install or tenant."""

from dataclasses import dataclass

from channels_app.models import ChannelConfig
from notifications.admin.scope import TenantScope
from notifications.models import Event, Rule, Template
from tenants.access import Right
from tenants.admin import rights
from tenants.admin.display import url_of
from tenants.models import Tenant

# Each step's title, its explanation, and the model and page of the admin that it links to.
STEPS = (
    ("Add a channel config", "Your account at a provider.", ChannelConfig, "add"),
    ("Write a template", "The content of a message.", Template, "add"),
    ("Add a rule", "Which events notify which recipients.", Rule, "add"),
    ("Send an event", "Send a test event here, or post one to the API.", Event, "test"),
)


@dataclass(frozen=True, slots=True)
class SetupStep:
    title: str
    why: str
    url: str
    done: bool = False


def first_steps(scope: TenantScope) -> list[SetupStep]:
    """Returns no steps once the tenant has an event, and a config or a rule."""
    if not scope.allowed and rights.is_operator(scope.request):
        why = "A tenant is a team or customer. It owns everything else."
        return [SetupStep("Create a tenant", why, url_of(Tenant, page="add"))]
    if not (tenant := scope.single):
        return []
    has_config = ChannelConfig.available_to(tenant.pk).exists()
    has_event = scope.rows(Event).exists()
    has_rule = scope.rows(Rule).exists()
    if has_event and (has_config or has_rule):
        return []
    # A rule needs no template.
    has_template = has_rule or Template.available_to(tenant.pk).exists()
    completed = (has_config, has_template, has_rule, has_event)
    slug, may_edit = tenant.slug, rights.has_right(scope.request, Right.EDIT, tenant.pk)
    return [
        SetupStep(title, why, url_of(model, page=page, tenant=slug) if may_edit else "", done)
        for (title, why, model, page), done in zip(STEPS, completed, strict=True)
    ]
