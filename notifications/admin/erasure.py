"""Erases a person from the admin, and shows what was done."""

from dataclasses import asdict
from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from rest_framework.exceptions import ValidationError

from notifications.models import Recipient
from notifications.privacy.data_subject import DataSubject
from notifications.privacy.erase import erase
from notifications.privacy.serializers import EmailOrPhoneSerializer
from tenants.access import Right
from tenants.admin import rights
from tenants.admin.base import ScopedAdmin
from tenants.admin.display import Panel, url_of
from tenants.admin.forms import Form, tenant_control
from tenants.writes import Author

BY_ADDRESS = "Erase by address"
WARNING = (
    "The recipient, their messages and their events' data are erased, and what is pending for them"
    " is cancelled. Suppressions are kept. This cannot be undone."
)
LABELS = {
    "notifications": "Notifications deleted",
    "rules": "Rules that still name them",
    "other_recipients": "Recipients who used the address, and were not erased",
}


def erase_and_report(person: DataSubject, author: Author) -> list[Panel]:
    summary = asdict(erase(person, author))
    if person.key:
        del summary["other_recipients"]
    facts = [
        (
            LABELS.get(name, name.replace("_", " ").capitalize()),
            (", ".join(value) or "none") if isinstance(value, list) else str(value),
        )
        for name, value in summary.items()
    ]
    return [Panel("Erased", facts=facts)]


def by_address_page(site: ScopedAdmin, request: HttpRequest) -> HttpResponse:
    if not site.has_right(request, Right.EDIT):
        raise PermissionDenied
    tenants = {tenant.slug: tenant for tenant in rights.tenants_with_right(request, Right.EDIT)}

    def run(values: dict[str, Any]) -> list[Panel]:
        if not (tenant := tenants.get(values.pop("tenant", ""))):
            raise ValidationError({"tenant": "Choose a tenant."})
        address = EmailOrPhoneSerializer(context=site.serializer_context(tenant)).run_validation(
            values
        )
        person = DataSubject.at_address(tenant.pk, **address)
        return erase_and_report(person, site.author(request, tenant))

    form, panels = Form(EmailOrPhoneSerializer()), None
    form.root.children = {"tenant": tenant_control(tenants), **form.controls}
    form.fill({})
    if request.method == "POST":
        values = form.posted_values(request.POST)
        panels = form.run(lambda: run(values))
    warning = f"This covers one-off messages, and the recipient who has the address. {WARNING}"
    parts = {"panels": panels} if panels else {"form": form, "submit": "Erase", "warning": warning}
    return site.page(request, BY_ADDRESS, heading=BY_ADDRESS, back=url_of(Recipient), **parts)
