"""A page that shows the widget on the demo tenant. It stands in for a product's own backend."""

import secrets

from django.contrib.auth.decorators import user_passes_test
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from notifications.console import demo
from notifications.intake import serializers
from notifications.intake.accept import accept
from notifications.models import Recipient
from notifications.states import Entrance
from tenants.models import Tenant
from tenants.tokens import recipient_token

for_operators = user_passes_test(lambda user: user.is_superuser, login_url="admin:login")


def _tenant() -> Tenant:
    return get_object_or_404(Tenant, slug=demo.SLUG, suspended=False)


@for_operators
@require_safe
def page(request: HttpRequest) -> HttpResponse:
    context = {"tenant": _tenant().slug, "recipient": demo.RECIPIENT}
    return render(request, "inbox/demo.html", context | {"arabic": request.GET.get("lang") == "ar"})


@for_operators
@never_cache
@require_safe
def token(request: HttpRequest) -> HttpResponse:
    recipient, _ = Recipient.objects.get_or_create(tenant=_tenant(), key=demo.RECIPIENT)
    return JsonResponse({"token": recipient_token(recipient.tenant_id, recipient.key)})


@for_operators
@require_POST
def event(request: HttpRequest) -> HttpResponse:
    tenant = _tenant()
    reader = serializers.reader(serializers.EventSerializer, tenant.phone_region)
    given = demo.EVENT | {"data": {"order": 1000 + secrets.randbelow(9000)}}
    accept(tenant.pk, Entrance.EVENT, lambda: [reader.run_validation(given)])
    return HttpResponse(status=204)
