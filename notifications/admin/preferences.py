"""The form for a recipient's preferences or a tenant's defaults: a grid of scopes by channels."""

from collections.abc import Iterator
from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from rest_framework.exceptions import ValidationError

from notifications.models import Delivery
from notifications.recipients import opt_outs, preferences
from notifications.recipients.people import PERSONAL_CHANNELS
from notifications.recipients.preferences import PreferenceOwner
from notifications.recipients.serializers import PreferencesSerializer
from notifications.rules.catalogue import rules_of
from notifications.rules.steps import Step
from notifications.sql import dialect
from tenants import writes
from tenants.access import Right
from tenants.admin import rights
from tenants.admin.base import ScopedAdmin
from tenants.admin.field_controls import label_of
from tenants.admin.forms import Form
from tenants.api.serializers import Strict
from tenants.models import Tenant

CHOICES = {"": None, "on": True, "off": False}
OPTIONS = {choice: text for text, choice in CHOICES.items()}
KINDS = {"channels": "", "categories": "category", "rules": "rule"}
# The row for a category that is not listed yet.
NEW_CATEGORY = "new"
MAX_SCANNED_DELIVERIES = 1000


def describe_choices(choices: dict[str, Any]) -> list[str]:
    """Each choice in words, such as "email off for news"."""
    scopes = [("everything", choices.get("channels", {}))]
    scopes += choices.get("categories", {}).items()
    for rule, channels in choices.get("rules", {}).items():
        is_direct = rule == preferences.DIRECT_SEND_RULE
        scopes.append(("direct sends" if is_direct else rule, channels))
    return [
        f"{channel} {OPTIONS[choice]} for {name}"
        for name, channels in scopes
        for channel, choice in channels.items()
    ]


def _recent_categories(tenant: Tenant) -> set[str]:
    """The categories of the latest optional direct sends, which no rule names."""
    latest = Delivery.objects.filter(tenant=tenant).order_by("-pk")[:MAX_SCANNED_DELIVERIES]
    steps = map(Step.from_dict, latest.values_list("step", flat=True))
    return {step.category for step in steps if step.category and not (step.rule or step.required)}


def _rows(tenant: Tenant, stored: dict[str, Any]) -> Iterator[dict[str, Any]]:
    rules = [rule for rule in rules_of(tenant.pk, tenant.version) if not rule.required]
    scopes = [preferences.scope_of(rule.category, rule.key) for rule in rules]
    for choices in (stored, preferences.defaults_of(tenant.pk, tenant.version)):
        scopes += [(k, name) for k in ("categories", "rules") for name in choices.get(k, ())]
    scopes += [("categories", name) for name in sorted(_recent_categories(tenant))]
    distinct = set(preferences.spellings_of(scopes).values())
    direct = preferences.scope_of("", "")
    for kind, name in [("channels", ""), *sorted(distinct - {direct}), direct]:
        chosen = stored.get(kind, {})
        if name:
            chosen = {c: preferences.choice_for(stored, kind, name, c) for c in PERSONAL_CHANNELS}
        label = "Direct sends" if (kind, name) == direct else name or "Everything"
        yield {
            "label": label,
            "kind": "with no category" if (kind, name) == direct else KINDS[kind],
            "cells": [(f"{c}:{kind}:{name}", c, OPTIONS[chosen.get(c)]) for c in PERSONAL_CHANNELS],
        }


def _changes(post: QueryDict) -> dict[str, Any]:
    """Returns only the cells that were changed, so that a stale page undoes no later choice."""
    changes: dict[str, Any] = {}
    for field, value in post.items():
        if post.get(f"was:{field}", value) == value or field.count(":") < 2:
            continue
        channel, kind, name = field.split(":", 2)
        if kind == NEW_CATEGORY:
            kind, name = "categories", str(post.get(NEW_CATEGORY, "")).strip()
        if kind != "channels" and not name:
            raise ValidationError("Name the other category.")
        target = changes.setdefault(kind, {})
        if kind != "channels":
            target = target.setdefault(name, {})
        target[channel] = CHOICES.get(str(value), value)
    return changes


def _save(author: writes.Author, owner: PreferenceOwner, obj: Any, post: QueryDict) -> str:
    schema = PreferencesSerializer(context={"stored": opt_outs.choices_in_force(owner) or {}})
    if not (changes := schema.run_validation(_changes(post))):
        return "Nothing was changed."
    if not (owner.recipient or owner.address):
        preferences.change_defaults(author, changes)
        return "Saved the default preferences."
    with dialect.write_transaction():
        opt_outs.change(owner, changes)
        writes.audit(author, "changed", obj, ["preferences"])
    return "Saved the preferences."


def preferences_page(
    site: ScopedAdmin,
    request: HttpRequest,
    tenant: Tenant,
    owner: PreferenceOwner,
    obj: Any,
    **parts: Any,
) -> HttpResponse:
    may_edit, form = rights.has_right(request, Right.EDIT, tenant.pk), Form(Strict())
    if request.method == "POST":
        if not may_edit:
            raise PermissionDenied
        author = site.author(request, tenant)
        if message := form.run(lambda: _save(author, owner, obj, request.POST)):
            messages.success(request, message)
            return redirect(request.get_full_path())
    is_own = bool(owner.recipient or owner.address)
    title = f"Preferences of {obj}" if is_own else f"Default preferences of {tenant}"
    return site.page(
        request,
        title,
        obj,
        template="admin/tidings/preferences.html",
        heading=title,
        tenant=tenant,
        form=form,
        submit="Save" if may_edit else "",
        is_own=is_own,
        channels=[label_of(channel) for channel in PERSONAL_CHANNELS],
        rows=list(_rows(tenant, opt_outs.choices_in_force(owner) or {})),
        new_cells=[(f"{channel}:{NEW_CATEGORY}:", channel, "") for channel in PERSONAL_CHANNELS],
        **parts,
    )
