"""The sidebar: the lists named in TIDINGS_SIDEBAR that this user may see."""

from typing import Any
from urllib.parse import urlencode

from django.conf import settings
from django.contrib import admin
from django.http import HttpRequest, QueryDict

from tenants.access import Right
from tenants.admin import rights
from tenants.admin.display import url_of


def sidebar(request: HttpRequest) -> list[dict[str, Any]]:
    """Its links keep the tenant that the user has chosen."""
    query = _tenant_query(request)
    links = {
        model._meta.label: url_of(model) + (query if _has_tenant(model_admin) else "")
        for model, model_admin in admin.site._registry.items()
        if model_admin.has_view_permission(request)
    }
    groups = []
    for group in settings.TIDINGS_SIDEBAR:
        items = [
            item | {"link": item["link"] + query if "link" in item else links[item["model"]]}
            for item in group["items"]
            if "link" in item or item["model"] in links
        ]
        groups.append(group | {"items": items})
    # The theme marks every link that the path starts with. Only the longest should be marked.
    items = [item for group in groups for item in group["items"]]
    matches = [item for item in items if request.path.startswith(item["link"].partition("?")[0])]
    for item in sorted(matches, key=lambda item: len(item["link"]))[:-1]:
        item["active"] = False
    return groups


def _has_tenant(model_admin: Any) -> bool:
    return bool(model_admin.tenant_path != "pk")


def _tenant_query(request: HttpRequest) -> str:
    # Django passes a list's filters on to the pages of its rows.
    list_filters = QueryDict(request.GET.get("_changelist_filters", ""))
    slug = request.GET.get("tenant") or list_filters.get("tenant")
    slugs = rights.tenants_with_right(request, Right.READ).values_list("slug", flat=True)
    is_choice = slug and slug in slugs and len(slugs) > 1
    return f"?{urlencode({'tenant': slug})}" if is_choice else ""
