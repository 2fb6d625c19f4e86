"""Creates the demo operator, tenant, template and rule on the first start."""

import secrets
from dataclasses import dataclass
from typing import Any

from django.db import transaction

from channels_app.messages import Channel
from channels_app.serializers import ChannelConfigSerializer
from notifications.content.serializers import TemplateSerializer
from notifications.routing.serializers import RuleSerializer
from tenants import writes
from tenants.models import Member, Role, Tenant, User
from tenants.serializers import NewTenantSerializer

EMAIL = "operator@example.com"
SLUG = "demo"
TEMPLATE = {
    "subject": "Order {{ data.order }} has shipped",
    "text": "Good news: order {{ data.order }} is on its way.",
    "html": "<p>Good news: order <strong>{{ data.order }}</strong> is on its way.</p>",
}
RECIPIENT = "u1"
EVENT = {
    "type": "order.shipped",
    "data": {"order": 1042},
    "to": [{"id": RECIPIENT, "email": "you@example.com"}],
}


@dataclass(frozen=True, slots=True)
class Demo:
    email: str
    password: str
    slug: str
    api_key: str
    event: dict[str, Any]


@transaction.atomic
def set_up_demo() -> Demo | None:
    """Creates the demo and returns its credentials. Returns None if this is not the first start."""
    if User.objects.filter(is_superuser=True).exists() or Tenant.objects.filter(slug=SLUG).exists():
        return None
    password = secrets.token_urlsafe(12)
    operator = User.objects.get_or_create(email=EMAIL)[0]
    operator.is_superuser = True
    operator.set_password(password)
    operator.save()
    new_tenant = NewTenantSerializer(data={"slug": SLUG, "name": "Demo"})
    tenant: Any = writes.save(new_tenant, writes.Author("first start", None)).instance

    def add(schema: Any, **data: Any) -> None:
        serializer = schema(data=data, context={"tenant_id": tenant.pk})
        writes.save(serializer, writes.Author("first start", tenant.pk))

    # Not through its serializer, which would mail an invitation.
    Member.objects.create(tenant=tenant, user=operator, role=Role.OWNER)
    for channel in Channel:
        if channel != Channel.IN_APP:
            key = f"capture-{channel}"
            add(ChannelConfigSerializer, key=key, channel=channel.value, provider="capture")
    add(TemplateSerializer, key="shipped", content={"en": TEMPLATE})
    steps = [{"channel": channel, "template": "shipped"} for channel in ("email", "in_app")]
    add(RuleSerializer, key="shipped", event_type="order.shipped", steps=steps)
    return Demo(EMAIL, password, SLUG, tenant.api_key, EVENT)
