"""Describes the filters that are applied to a list, including those that only a link can set."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from django.contrib.admin import SimpleListFilter, site
from django.contrib.admin.views.main import SEARCH_VAR
from django.core.exceptions import FieldDoesNotExist, ValidationError
from django.db.models import Model
from django.http import HttpRequest

from tenants.admin.field_controls import label_of


@dataclass(frozen=True, slots=True)
class AppliedFilter:
    # The name of its query parameter.
    parameter: str
    label: str
    value: str


def applied_filters(request: HttpRequest, changelist: Any) -> list[AppliedFilter]:
    menus = {name: spec for spec in changelist.filter_specs for name in spec.expected_parameters()}
    applied = [AppliedFilter(SEARCH_VAR, "Search", changelist.query)] if changelist.query else []
    for parameter, values in changelist.get_filters_params().items():
        name, menu = parameter.removesuffix("__exact"), menus.get(parameter)
        choices = menu.choices(changelist) if menu else ()
        shown = [str(choice["display"]) for choice in choices if choice["selected"]]
        if isinstance(menu, SimpleListFilter) and not (shown or menu.value()):
            continue  # An empty value that is not one of its choices filters nothing.
        shown = shown or [
            describe_value(request, changelist.model, name, value) for value in values
        ]
        label = label_of(str(menu.title) if menu else name)
        applied.append(AppliedFilter(parameter, label, " or ".join(shown)))
    return applied


def describe_value(request: HttpRequest, model: type[Model], field: str, value: Any) -> Any:
    """The name of the row that the value refers to, if the user may see it, or else the value."""
    with suppress(FieldDoesNotExist, ValidationError, ValueError):
        if isinstance(related := model._meta.get_field(field).related_model, type):
            rows = site.get_model_admin(related).get_queryset(request)
            return str(rows.filter(pk=value).first() or value)
    return value or "(none)"
