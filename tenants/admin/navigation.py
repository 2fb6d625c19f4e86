"""The sidebar: the lists named in TIDINGS_SIDEBAR that this user may see."""

from typing import Any

from django.conf import settings
from django.contrib import admin
from django.http import HttpRequest

from tenants.admin.display import url_of


def sidebar(request: HttpRequest) -> list[dict[str, Any]]:
    links = {
        model._meta.label: url_of(model)
        for model, model_admin in admin.site._registry.items()
        if model_admin.has_view_permission(request)
    }
    return [
        {
            **group,
            "items": [
                item | {"link": item.get("link") or links[item["model"]]}
                for item in group["items"]
                if "link" in item or item["model"] in links
            ],
        }
        for group in settings.TIDINGS_SIDEBAR
    ]
