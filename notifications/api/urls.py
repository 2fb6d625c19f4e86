"""The HTTP routes of this app. `socket_urls.py` has the WebSocket routes."""

from typing import Any

from django.urls import path
from rest_framework.routers import SimpleRouter

from notifications.api import inbox_demo, preference_page
from notifications.api.callbacks import callback
from notifications.api.channel_configs import ChannelConfigsView, SharedChannelConfigsView
from notifications.api.deliveries import DeliveriesView
from notifications.api.events import EventsView, IngestedEventsView, ProcessingView
from notifications.api.inbox import InboxView, sockjs_info
from notifications.api.ingest import IngestView, SourceIngestView, SourcesView
from notifications.api.intake import IntakeView
from notifications.api.metrics import metrics
from notifications.api.notifications import NotificationsView
from notifications.api.personal_data import AddressDataView, RecipientDataView
from notifications.api.preferences import DefaultPreferencesView, PreferencesView
from notifications.api.recipients import DevicesView, RecipientsView, RecipientTokenView
from notifications.api.rules import RulesView
from notifications.api.skipped_recipients import SkippedRecipientsView
from notifications.api.stats import StatsView
from notifications.api.suppressions import SuppressionsView
from notifications.api.templates import SharedTemplatesView, TemplatesView
from notifications.api.topics import TopicsView
from notifications.api.uploads import UploadsView
from notifications.api.whatsapp_templates import SharedWhatsAppTemplatesView, WhatsAppTemplatesView
from tenants.urls import SHARED_PREFIX, TENANT_PREFIX

TENANT_PATH = "api/v1/tenants/<slug:slug>"
RECIPIENT_PATH = f"{TENANT_PATH}/recipients/<str:id>"
READ_AND_PATCH: dict[str, Any] = {"get": "retrieve", "patch": "partial_update"}

router = SimpleRouter(trailing_slash=False)
for prefix, view in {
    f"{TENANT_PREFIX}/events": EventsView,
    f"{TENANT_PREFIX}/deliveries": DeliveriesView,
    f"{TENANT_PREFIX}/notifications": NotificationsView,
    f"{TENANT_PREFIX}/skipped-recipients": SkippedRecipientsView,
    f"{TENANT_PREFIX}/rules": RulesView,
    f"{TENANT_PREFIX}/sources": SourcesView,
    f"{TENANT_PREFIX}/templates": TemplatesView,
    f"{TENANT_PREFIX}/channel-configs": ChannelConfigsView,
    f"{TENANT_PREFIX}/recipients": RecipientsView,
    f"{TENANT_PREFIX}/recipients/(?P<id>[^/]+)/devices": DevicesView,
    f"{TENANT_PREFIX}/topics": TopicsView,
    f"{TENANT_PREFIX}/suppressions": SuppressionsView,
    f"{TENANT_PREFIX}/uploads": UploadsView,
    f"{TENANT_PREFIX}/whatsapp-templates": WhatsAppTemplatesView,
    f"{SHARED_PREFIX}/whatsapp-templates": SharedWhatsAppTemplatesView,
    f"{SHARED_PREFIX}/templates": SharedTemplatesView,
    f"{SHARED_PREFIX}/channel-configs": SharedChannelConfigsView,
}.items():
    router.register(prefix, view, basename=view.__name__)

urlpatterns = [
    path(f"{TENANT_PATH}/events/batch", IntakeView.as_view({"post": "batch"})),
    path(f"{TENANT_PATH}/events/preview", ProcessingView.as_view({"post": "preview"})),
    path(f"{TENANT_PATH}/events/<uuid:id>/process", ProcessingView.as_view({"post": "process"})),
    path(f"{TENANT_PATH}/send", IntakeView.as_view({"post": "send"})),
    path(f"{RECIPIENT_PATH}/token", RecipientTokenView.as_view({"post": "create"})),
    path(f"{RECIPIENT_PATH}/export", RecipientDataView.as_view({"get": "export"})),
    path(f"{RECIPIENT_PATH}/erase", RecipientDataView.as_view({"post": "erase"})),
    path(f"{TENANT_PATH}/export", AddressDataView.as_view({"get": "export"})),
    path(f"{TENANT_PATH}/erase", AddressDataView.as_view({"post": "erase"})),
    path("webhooks/<slug:slug>/ingest", IngestView.as_view()),
    path("webhooks/<slug:slug>/ingest/<str:key>", SourceIngestView.as_view()),
    path("callbacks/<uuid:callback_id>", callback),
    *router.urls,
    path(f"{TENANT_PATH}/preferences", DefaultPreferencesView.as_view(READ_AND_PATCH)),
    path(f"{RECIPIENT_PATH}/preferences", PreferencesView.as_view(READ_AND_PATCH)),
    path(f"{TENANT_PATH}/stats", StatsView.as_view({"get": "summary"})),
    path(f"{RECIPIENT_PATH}/inbox", InboxView.as_view({"get": "show"})),
    path(f"{RECIPIENT_PATH}/inbox/unread-count", InboxView.as_view({"get": "unread_count"})),
    path(f"{RECIPIENT_PATH}/inbox/read", InboxView.as_view({"post": "mark_read"})),
    path(f"{RECIPIENT_PATH}/inbox/unread", InboxView.as_view({"post": "mark_unread"})),
    path(f"{RECIPIENT_PATH}/inbox/archive", InboxView.as_view({"post": "archive"})),
    path(f"{RECIPIENT_PATH}/inbox/unarchive", InboxView.as_view({"post": "unarchive"})),
    path("ws/info", sockjs_info),
    path("demo/inbox", inbox_demo.page),
    path("demo/inbox/token", inbox_demo.token),
    path("demo/inbox/event", inbox_demo.send_event),
    path("webhooks/<slug:slug>/events", IngestedEventsView.as_view({"get": "list"})),
    path("preferences/<str:token>", preference_page.page),
    path("metrics", metrics),
]
