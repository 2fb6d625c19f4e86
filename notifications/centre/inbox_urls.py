from django.urls import path

from notifications.centre import inbox_demo
from notifications.centre.inbox_views import InboxView
from notifications.centre.live import sockjs

INBOX = "api/v1/tenants/<slug:slug>/recipients/<str:id>/inbox"

urlpatterns = [
    path(INBOX, InboxView.as_view({"get": "show"})),
    path(f"{INBOX}/unread-count", InboxView.as_view({"get": "unread_count"})),
    path(f"{INBOX}/read", InboxView.as_view({"post": "mark_read"})),
    path(f"{INBOX}/unread", InboxView.as_view({"post": "mark_unread"})),
    path(f"{INBOX}/archive", InboxView.as_view({"post": "archive"})),
    path(f"{INBOX}/unarchive", InboxView.as_view({"post": "unarchive"})),
    path("ws/info", sockjs.info),
    path("demo/inbox", inbox_demo.page),
    path("demo/inbox/token", inbox_demo.token),
    path("demo/inbox/event", inbox_demo.event),
]
