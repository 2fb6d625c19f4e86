"""A demo page for the inbox widget. Its views do what a product's own backend would do."""

import secrets

from django.contrib.auth.decorators import user_passes_test
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from notifications import demo
from notifications.intake import serializers
from notifications.intake.accept import accept
from notifications.models import Recipient
from notifications.states import Entrance
from tenants.api.serializers import cached_serializer
from tenants.models import Tenant
from tenants.tokens import recipient_token

operator_required = user_passes_test(lambda user: user.is_superuser, login_url="admin:login")


def _demo_tenant() -> Tenant:
    return get_object_or_404(Tenant, slug=demo.SLUG, suspended=False)


@operator_required
@require_safe
def page(request: HttpRequest) -> HttpResponse:
    context = {"tenant": _demo_tenant().slug, "recipient": demo.RECIPIENT}
    return render(request, "inbox/demo.html", context | {"arabic": request.GET.get("lang") == "ar"})


@operator_required
@never_cache
@require_safe
def token(request: HttpRequest) -> HttpResponse:
    recipient, _ = Recipient.objects.get_or_create(tenant=_demo_tenant(), key=demo.RECIPIENT)
    return JsonResponse({"token": recipient_token(recipient.tenant_id, recipient.key)})


@operator_required
@require_POST
def send_event(request: HttpRequest) -> HttpResponse:
    tenant = _demo_tenant()
    serializer = cached_serializer(serializers.EventSerializer, tenant.phone_region)
    event = demo.EVENT | {"data": {"order": 1000 + secrets.randbelow(9000)}}
    accept(tenant, Entrance.EVENT, lambda: [serializer.run_validation(event)])
    return HttpResponse(status=204)
