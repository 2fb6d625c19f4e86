"""The root URL configuration."""

from django.contrib import admin
from django.urls import include, path
from django.views.generic import RedirectView
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerView
from rest_framework.negotiation import DefaultContentNegotiation

from config.http import probes
from notifications.admin.search import search_view

schema_view = SpectacularAPIView.as_view(content_negotiation_class=DefaultContentNegotiation)

urlpatterns = [
    # First, because intake is the busiest route.
    path("", include("notifications.api.urls")),
    path("", include("tenants.urls")),
    path("healthz", probes.healthz),
    path("readyz", probes.readyz),
    path("api/schema", schema_view, name="schema"),
    path("api/docs", SpectacularSwaggerView.as_view(url_name="schema")),
    path("admin/find/", admin.site.admin_view(search_view), name="lookup"),
    path("admin/", admin.site.urls),
    path("", RedirectView.as_view(url="/admin/")),
]

handler400 = "config.http.errors.bad_request"
handler403 = "config.http.errors.forbidden"
handler404 = "config.http.errors.not_found"
handler500 = "config.http.errors.server_error"
