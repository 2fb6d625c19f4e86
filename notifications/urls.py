from typing import Any

from django.urls import path
from rest_framework.routers import SimpleRouter

from notifications.centre import inbox_urls
from notifications.centre import views as centre
from notifications.console.data import views as data
from notifications.console.stats_api import StatsView
from notifications.content import views as content
from notifications.delivery import callbacks, trial
from notifications.delivery import views as delivery
from notifications.intake import history, ingest, processing, sources, sources_ingest
from notifications.intake import views as intake
from notifications.recipients import page, preference_api, tokens, topic_api
from notifications.recipients import views as recipients
from notifications.routing import views as routing
from notifications.uploads import views as uploads
from notifications.whatsapp import views as whatsapp
from tenants.urls import SHARED, TENANT

READ_AND_PATCH: dict[str, Any] = {"get": "retrieve", "patch": "partial_update"}

router = SimpleRouter(trailing_slash=False)
for prefix, view in {
    f"{TENANT}/events": history.EventsView,
    f"{TENANT}/deliveries": delivery.DeliveriesView,
    f"{TENANT}/notifications": centre.NotificationsView,
    f"{TENANT}/rules": routing.RulesView,
    f"{TENANT}/sources": sources.SourcesView,
    f"{TENANT}/templates": content.TemplatesView,
    f"{TENANT}/channel-configs": trial.ChannelConfigsView,
    f"{TENANT}/recipients": recipients.RecipientsView,
    f"{TENANT}/recipients/(?P<id>[^/]+)/devices": recipients.DevicesView,
    f"{TENANT}/topics": topic_api.TopicsView,
    f"{TENANT}/suppressions": recipients.SuppressionsView,
    f"{TENANT}/uploads": uploads.UploadsView,
    f"{TENANT}/whatsapp-templates": whatsapp.WhatsAppTemplatesView,
    f"{SHARED}/whatsapp-templates": whatsapp.SharedWhatsAppTemplatesView,
    f"{SHARED}/templates": content.SharedTemplatesView,
    f"{SHARED}/channel-configs": trial.SharedChannelConfigsView,
}.items():
    router.register(prefix, view, basename=view.__name__)

urlpatterns = [
    path("api/v1/tenants/<slug:slug>/events/batch", intake.BatchView.as_view({"post": "batch"})),
    path("api/v1/tenants/<slug:slug>/events/preview", processing.preview_view),
    path("api/v1/tenants/<slug:slug>/events/<uuid:id>/process", processing.process_view),
    path("api/v1/tenants/<slug:slug>/send", intake.SendView.as_view({"post": "send"})),
    path(
        "api/v1/tenants/<slug:slug>/recipients/<str:id>/token",
        tokens.TokenView.as_view({"post": "create"}),
    ),
    path("api/v1/tenants/<slug:slug>/recipients/<str:id>/export", data.export_view),
    path("api/v1/tenants/<slug:slug>/recipients/<str:id>/erase", data.erase_view),
    path("webhooks/<slug:slug>/ingest", ingest.IngestView.as_view()),
    path("webhooks/<slug:slug>/ingest/<str:key>", sources_ingest.SourceIngestView.as_view()),
    path("callbacks/<uuid:callback_id>", callbacks.callback),
    *router.urls,
    path(
        "api/v1/tenants/<slug:slug>/preferences",
        preference_api.DefaultPreferencesView.as_view(READ_AND_PATCH),
    ),
    path(
        "api/v1/tenants/<slug:slug>/recipients/<str:id>/preferences",
        preference_api.PreferencesView.as_view(READ_AND_PATCH),
    ),
    path("api/v1/tenants/<slug:slug>/stats", StatsView.as_view({"get": "summary"})),
    *inbox_urls.urlpatterns,
    path("webhooks/<slug:slug>/events", history.IngestedView.as_view({"get": "list"})),
    path("preferences/<str:token>", page.page),
]
