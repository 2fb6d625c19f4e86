"""The admin's sidebar and theme."""

from typing import Any


def _group(title: str, *items: tuple[str, str, str], **options: Any) -> dict[str, Any]:
    keys = ("title", "icon", "model")
    return {"title": title, "items": [dict(zip(keys, i, strict=True)) for i in items], **options}


# An item has a `link`, or a `model`: then only users who may view the model's list see the item.
TIDINGS_SIDEBAR = [
    {
        "items": [
            {"title": "Dashboard", "icon": "monitoring", "link": "/admin/"},
            {"title": "Search", "icon": "search", "link": "/admin/find/"},
            {
                "title": "Dead letters",
                "icon": "report",
                "link": "/admin/notifications/delivery/dead/",
            },
        ]
    },
    _group(
        "Activity",
        ("Events", "bolt", "notifications.Event"),
        ("Notifications", "notifications", "notifications.Notification"),
        ("Deliveries", "send", "notifications.Delivery"),
        ("Lanes", "traffic", "notifications.Lane"),
        ("Skipped recipients", "person_off", "notifications.SkippedRecipient"),
        ("Bulk jobs", "replay", "notifications.BulkJob"),
    ),
    _group(
        "Set-up",
        ("Rules", "alt_route", "notifications.Rule"),
        ("Templates", "description", "notifications.Template"),
        ("WhatsApp templates", "chat", "channels_app.WhatsAppTemplate"),
        ("Channel configs", "cable", "channels_app.ChannelConfig"),
        ("Ingest sources", "webhook", "notifications.Source"),
    ),
    _group(
        "People",
        ("Recipients", "contacts", "notifications.Recipient"),
        ("Topics", "tag", "notifications.Topic"),
        ("Uploads", "upload_file", "notifications.Upload"),
        ("Devices", "smartphone", "notifications.Device"),
        ("Suppressions", "block", "notifications.Suppression"),
    ),
    _group(
        "Access",
        ("Tenants", "domain", "tenants.Tenant"),
        ("Members", "group", "tenants.Member"),
        ("API keys", "key", "tenants.ApiKey"),
        ("Users", "person", "tenants.User"),
        ("Audit log", "history", "tenants.AuditEntry"),
    ),
    _group(
        "Records",
        ("Template versions", "layers", "notifications.TemplateVersion"),
        ("Preferences", "tune", "notifications.Preferences"),
        ("Subscriptions", "checklist", "notifications.Subscription"),
        ("WhatsApp approvals", "verified", "channels_app.WhatsAppApproval"),
        ("Attempts", "call_made", "notifications.Attempt"),
        ("Receipts", "call_received", "notifications.Receipt"),
        ("Attachments", "attach_file", "notifications.Attachment"),
        ("Idempotency keys", "fingerprint", "notifications.IdempotencyKey"),
        ("Rate limit windows", "speed", "notifications.RateLimitWindow"),
        ("WhatsApp polls", "sync", "channels_app.WhatsAppPoll"),
        collapsible=True,
    ),
]

UNFOLD: dict[str, Any] = {
    "SITE_TITLE": "Tidings",
    "SITE_HEADER": "Tidings",
    "SITE_SYMBOL": "notifications_active",
    "SITE_URL": None,
    "STYLES": ["/static/tidings/admin.css"],
    "SCRIPTS": [
        "/static/tidings/admin.js",
        "/static/tidings/controls.js",
        "/static/tidings/drafts.js",
        "/static/tidings/languages.js",
        "/static/tidings/preview.js",
    ],
    "DASHBOARD_CALLBACK": "notifications.admin.dashboard.dashboard",
    "SIDEBAR": {"navigation": "tenants.admin.navigation.sidebar"},
}
LOGIN_REDIRECT_URL = "/admin/"
# Enough for the form of a rule that lists as many recipients as the API allows.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 20_000
