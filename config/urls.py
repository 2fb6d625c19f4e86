from django.contrib import admin
from django.urls import include, path
from django.views.generic import RedirectView
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerView
from rest_framework.negotiation import DefaultContentNegotiation

from config import health
from notifications.admin.lookup import lookup
from notifications.metrics.views import metrics

NEGOTIATED = {"content_negotiation_class": DefaultContentNegotiation}

urlpatterns = [
    # First, because intake is the busiest route.
    path("", include("notifications.urls")),
    path("", include("tenants.urls")),
    path("healthz", health.healthz),
    path("readyz", health.readyz),
    path("metrics", metrics),
    path("api/schema", SpectacularAPIView.as_view(**NEGOTIATED), name="schema"),
    path("api/docs", SpectacularSwaggerView.as_view(url_name="schema")),
    path("admin/find/", admin.site.admin_view(lookup), name="lookup"),
    path("admin/", admin.site.urls),
    path("", RedirectView.as_view(url="/admin/")),
]

handler404 = "config.errors.not_found"
handler500 = "config.errors.server_error"
