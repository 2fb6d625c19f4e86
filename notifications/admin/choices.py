"""The form for someone's preferences, or a tenant's defaults: a grid of subjects and channels."""

from collections.abc import Iterator
from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from rest_framework.exceptions import ValidationError

from notifications.recipients import preferences
from notifications.recipients.links import Link
from notifications.recipients.people import PERSONAL_CHANNELS
from notifications.recipients.preference_api import PreferencesSerializer, change_defaults
from notifications.routing.rules import rules_of
from notifications.sql import dialect
from tenants import writes
from tenants.access import Right
from tenants.admin import rights
from tenants.admin.base import ScopedAdmin
from tenants.admin.derive import label_of
from tenants.admin.forms import Form
from tenants.api.serializers import Strict
from tenants.models import Tenant

CHOICES = {"": None, "on": True, "off": False}
SPELLED = {value: word for word, value in CHOICES.items()}
KINDS = {"channels": "", "categories": "category", "rules": "rule"}
# The row for a category that no rule has, such as one of direct sends.
NEW = "new"


def _rows(tenant: Tenant, stored: dict[str, Any]) -> Iterator[dict[str, Any]]:
    rules = [rule for rule in rules_of(tenant.pk, tenant.version) if not rule.required]
    scopes = {preferences.scope_of(rule.category, rule.key) for rule in rules}
    for choices in (stored, preferences.defaults_of(tenant.pk, tenant.version)):
        scopes |= {(k, name) for k in ("categories", "rules") for name in choices.get(k, ())}
    direct = preferences.scope_of("", "")
    for kind, name in [("channels", ""), *sorted(scopes - {direct}), direct]:
        chosen = stored.get(kind, {}).get(name, {}) if name else stored.get(kind, {})
        label = "Direct sends" if (kind, name) == direct else name or "Everything"
        yield {
            "label": label,
            "kind": KINDS[kind] if label == name else "",
            "cells": [(f"{c}:{kind}:{name}", c, SPELLED[chosen.get(c)]) for c in PERSONAL_CHANNELS],
        }


def _changes(post: QueryDict) -> dict[str, Any]:
    """Only what was changed on the page, so that one left open undoes no later choice."""
    changes: dict[str, Any] = {}
    for field, word in post.items():
        if post.get(f"was:{field}", word) == word or field.count(":") < 2:
            continue
        channel, kind, name = field.split(":", 2)
        if kind == NEW:
            kind, name = "categories", str(post.get(NEW, "")).strip()
        if kind != "channels" and not name:
            raise ValidationError("Name the other category.")
        place = changes.setdefault(kind, {})
        if kind != "channels":
            place = place.setdefault(name, {})
        place[channel] = CHOICES.get(str(word), word)
    return changes


def _save(author: writes.Author, link: Link, obj: Any, post: QueryDict) -> str:
    schema = PreferencesSerializer(context={"stored": preferences.stored(link) or {}})
    if not (changes := schema.run_validation(_changes(post))):
        return "Nothing was changed."
    if not (link.recipient or link.address):
        change_defaults(author, changes)
        return "Saved the default preferences."
    with dialect.writing():
        preferences.change(link, changes)
        writes.audit(author, "changed", obj, ["preferences"])
    return "Saved the preferences."


def choices_page(
    site: ScopedAdmin, request: HttpRequest, tenant: Tenant, link: Link, obj: Any, **parts: Any
) -> HttpResponse:
    may_edit, form = rights.may(request, Right.EDIT, tenant.pk), Form(Strict())
    if request.method == "POST":
        if not may_edit:
            raise PermissionDenied
        author = site.author(request, tenant)
        if said := form.attempt(lambda: _save(author, link, obj, request.POST)):
            messages.success(request, said)
            return redirect(request.get_full_path())
    is_own = bool(link.recipient or link.address)
    title = f"Preferences of {obj}" if is_own else f"Default preferences of {tenant}"
    return site.page(
        request,
        title,
        obj,
        template="admin/console/choices.html",
        heading=title,
        tenant=tenant,
        form=form,
        submit="Save" if may_edit else "",
        is_own=is_own,
        channels=[label_of(channel) for channel in PERSONAL_CHANNELS],
        rows=list(_rows(tenant, preferences.stored(link) or {})),
        new_cells=[(f"{channel}:{NEW}:", channel, "") for channel in PERSONAL_CHANNELS],
        **parts,
    )
