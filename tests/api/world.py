"""A tenant with one of everything, and a request that works for each operation with a body."""

from dataclasses import dataclass

from notifications.models import Event
from tests.fixtures import Api
from tests.notifications.uploads import steps as uploads
from tests.tenants.helpers import PASSWORD, auth, mailed_token, member, recipient

KEY = "known"
SOURCE_SECRET = "the source's secret"
LATER = "2999-01-01T00:00:00+03:00"
PERSON = {
    "email": "ada@example.com",
    "phone": "+14155552671",
    "name": "Ada",
    "locale": "en",
    "timezone": "Asia/Riyadh",
    "data": {"plan": "gold", "seats": [1, 2.5]},
    "quiet_hours": {"start": "22:00", "end": "07:00"},
}
DATA = {"order": 1042, "customer": {"id": KEY, "email": "bo@example.com"}}
EVENT = {
    "type": "order.shipped",
    "source": "shop",
    "data": DATA,
    "to": [KEY, {"id": "new", **PERSON}, {"topic": KEY}, {"members": True}],
    "exclude": ["nobody"],
    "priority": "urgent",
    "send_at": LATER,
    "ttl": 60,
    "sensitive": False,
}
CONTENT = {"subject": "Order {{ data.order }}", "text": "It left.", "html": "<p>It left.</p>"}
TEMPLATE = {
    "layout": None,
    "default_locale": "en",
    "content": {"en": CONTENT | {"url": "https://example.com", "sms": {"text": "Left"}}},
}
WORDING = {
    "body": "Order {{1}} left.",
    "examples": {"1": "7"},
    "header": {"type": "text", "text": "News"},
    "footer": "Acme",
    "buttons": [{"type": "url", "text": "Track", "url": "https://example.com/track"}],
}
WHATSAPP = {
    "category": "utility",
    "content": {"en": WORDING},
    "approved": [{"config": "whatsapp", "language": "en", "name": "left", "provider_id": "7"}],
}
WHATSAPP_STEP = {"channel": "whatsapp", "whatsapp_template": KEY, "parameters": {"body": ["7"]}}
RULE = {
    "event_type": "order.*",
    "source": "shop",
    "condition": "data.order > 100",
    "to": [KEY, {"email": "{{ data.customer.email }}"}, {"topic": KEY}],
    "category": "orders",
    "required": False,
    "priority": "bulk",
    "ttl": 600,
    "active": True,
    "steps": [
        {"channel": "in_app", "template": KEY, "throttle": {"count": 9, "seconds": 60}},
        {"channel": "email", "config": "mail", "app": "web", "delay": 60, "unless": "read"},
        {"channel": "sms", "digest": {"at": "09:00", "key": "{{ data.order }}", "max_events": 5}},
        WHATSAPP_STEP,
    ],
}
CONFIG = {
    "source": "shop",
    "app": "web",
    "rank": 1,
    "active": True,
    "max_in_flight": 5,
    "rate_limit": {"count": 14, "seconds": 1},
    "retry": {"initial_delay": 1, "multiplier": 2, "max_delay": 60, "max_attempts": 3},
}
CAPTURE = {"channel": "email", "provider": "capture"}
TENANT = {
    "name": "Acme",
    "locale": "en",
    "timezone": "Europe/Paris",
    "phone_region": "SA",
    "branding": {"logo_url": "https://example.com/a.png", "color": "#fff", "footer": "Acme"},
    "test_mode": True,
    "test_allow": ["ada@example.com"],
    "allowed_origins": ["https://example.com"],
    "retention_days": 30,
    "daily_caps": {"sms": 100},
}
PREFERENCES = {"channels": {"sms": False}, "categories": {"news": {"email": False}}, "rules": {}}
SAMPLE = {"channel": "email", "locale": "en", "type": "a", "data": DATA, "events": [DATA]}
SEND = {
    "channel": "email",
    "to": [KEY],
    "content": CONTENT,
    "category": "orders",
    "required": True,
    "config": "mail",
    "app": "web",
    "reply_to": "help@example.com",
    "cc": ["cc@example.com"],
    "attachments": [{"filename": "a.txt", "content_type": "text/plain", "content": "aGk="}],
}
CSV = f"id,email,order\n{KEY},ada@example.com,7\nbad,nonsense,8\n".encode()


@dataclass
class Samples:
    # By kind of caller.
    tokens: dict
    ingest_secret: str
    # By the part of a path that comes before a parameter.
    names: dict
    # By method and the end of the path.
    bodies: dict

    def bodies_for(self, method, path):
        """Return the bodies stored under the longest ending that matches the path."""
        endings = [end for verb, end in self.bodies if verb == method and path.endswith(end)]
        return self.bodies[method, max(endings, key=len)] if endings else [None]


def build(tenant, operator, vendors):
    for api in (tenant, Api(operator.token, "/api/v1/shared/")):
        _configure(api, vendors["whatsapp", "meta"])
    owner, viewer, person = member(tenant, "owner"), member(tenant), recipient(tenant, KEY)
    invited = tenant.post("members", {"email": "invited@example.com"}).expect(201)
    names = _use(tenant) | {"members": invited["id"], "tenants": "acme", "webhooks": "acme"}
    tokens = {"key": tenant, "owner": owner, "operator": operator, "recipient": person}
    return Samples(
        {kind: api.token for kind, api in tokens.items()},
        tenant.ingest_secret,
        names,
        _accounts(viewer, invited["email"]) | _configuration(vendors) | _activity(names),
    )


def _configure(api, meta):
    """Nothing uses the shared resources named KEY, nor a tenant's config of that name."""
    configs = {KEY: CAPTURE, "mail": CAPTURE}
    configs["whatsapp"] = {"channel": "whatsapp", "provider": "meta", "settings": meta.settings()}
    for key, config in configs.items():
        api.post("channel-configs", {"key": key, **config}).expect(201)
    for key in (KEY, "spare"):
        api.post("templates", {"key": key, **TEMPLATE}).expect(201)
        api.post("whatsapp-templates", {"key": key, **WHATSAPP}).expect(201)


def _use(tenant):
    tenant.put(f"recipients/{KEY}", PERSON).expect(200)
    tenant.post(f"recipients/{KEY}/devices", {"token": KEY}).expect(201)
    tenant.post(f"topics/{KEY}/recipients", {"recipients": [KEY]}).expect(200)
    tenant.post("sources", {"key": KEY, "kind": "github", "secret": SOURCE_SECRET}).expect(201)
    tenant.rule("in_app", "email", "push", key="plain", event_type="order.*")
    tenant.ingest(b"[1]", "order.paid").expect(202)
    event = tenant.event("order.paid", data=DATA, to=[KEY], priority="urgent")
    tenant.settle()
    # As if its routing had failed part of the way, so that it can be replayed.
    Event.objects.filter(pk=event).update(status="failed", reason="too_large")
    tenant.post("rules", {"key": KEY, **RULE}).expect(201)
    delivery = tenant.delivery(event=event, channel="email")
    suppression = tenant.post("suppressions", {"channel": "push", "address": KEY}).expect(201)
    return {
        "events": event,
        "deliveries": delivery["id"],
        "notifications": delivery["notification"],
        "api-keys": tenant.post("api-keys", {"name": KEY}).expect(201)["id"],
        "suppressions": suppression["id"],
        "uploads": uploads.check(tenant, CSV)["id"],
        "templates": "spare",
        "whatsapp-templates": "spare",
    }


def _accounts(user, invited):
    auth("password-reset", email=user.email).expect(202)
    joining = {"email": invited, "password": PASSWORD, "name": "Cy"}
    reset = {"token": mailed_token(user.email, "reset"), "password": f"another {PASSWORD}"}
    return {
        ("POST", "/login"): [{"email": user.email, "password": PASSWORD}],
        ("POST", "/refresh"): [{"refresh": user.refresh}],
        ("POST", "/register"): [joining | {"invitation": mailed_token(invited)}],
        ("POST", "/password-reset"): [{"email": user.email}],
        ("POST", "/confirm"): [reset],
        ("POST", "/members"): [{"email": "new@example.com", "role": "editor"}],
        ("PATCH", "/members/{id}"): [{"role": "editor"}],
        ("POST", "/api-keys"): [{"name": "Shop", "scope": "read"}],
        ("PATCH", "/api-keys/{id}"): [{"name": "Shop"}],
        ("POST", "/tenants"): [{"slug": "new", "rate_limit": CONFIG["rate_limit"], **TENANT}],
        ("PATCH", "/tenants/{slug}"): [TENANT],
        ("POST", "/ingest-secret"): [{"overlap": 60}],
    }


def _configuration(vendors):
    bodies = {}
    for name, (fixed, changing) in {
        "rules": ({}, RULE),
        "templates": ({}, TEMPLATE),
        "whatsapp-templates": ({}, WHATSAPP),
        "channel-configs": (CAPTURE, CONFIG),
        "sources": ({"kind": "stripe"}, {"secret": "whsec_new", "overlap": 60}),
    }.items():
        bodies["POST", f"/{name}"] = [{"key": "new", **fixed, **changing}]
        bodies["PATCH", f"/{name}/{{key}}"] = [changing]
    return bodies | {
        ("POST", "{slug}/channel-configs"): [
            *bodies["POST", "/channel-configs"],
            *(
                {"key": "new", "channel": channel, "provider": name, "settings": vendor.settings()}
                for (channel, name), vendor in sorted(vendors.items())
            ),
        ],
        ("PATCH", "/shared/templates/{key}"): [{"granted_to": ["acme"], **TEMPLATE}],
        ("POST", "/test"): [{"to": "ada@example.com"}],
        ("POST", "/render"): [SAMPLE | {"recipient": {"id": "ada", "data": {}}, **TEMPLATE}],
        ("POST", "/rollback"): [{"version": 1}],
        ("POST", "/sync"): [{"config": "whatsapp"}],
        ("POST", "/suppressions"): [
            {"channel": channel, "address": address, "reason": "manual", "detail": "Asked"}
            for channel, address in (("email", "a@example.com"), ("push", "token"))
        ],
        ("PATCH", "/suppressions/{id}"): [{"detail": "Asked twice"}],
        ("PATCH", "/preferences"): [PREFERENCES],
    }


def _activity(names):
    selection = {"event": names["events"], "recipient": KEY, "reason": "x", "until": LATER}
    marks = [{"ids": [names["notifications"]]}, {"all": True}]
    sending = {"kind": "send", "channel": "email", "template": KEY, "send_at": LATER, "ttl": 60}
    reading = {"encoding": "utf-8", "id_column": "id", "phone_region": "SA", "sheet": "People"}
    return {
        ("POST", "/events"): [EVENT],
        ("POST", "/preview"): [EVENT],
        ("POST", "/batch"): [{"events": [EVENT, {"type": "order.paid", "to": [KEY]}]}],
        ("POST", "/send"): [SEND, {"to": [KEY], **WHATSAPP_STEP}],
        ("POST", "/ingest"): [DATA],
        ("POST", "/ingest/{key}"): [{"action": "opened"}],
        ("POST", "/deliveries/cancel"): [selection | {"dry_run": False}],
        ("POST", "/deliveries/replay"): [selection | {"current_template": True}],
        ("POST", "/deliveries/{id}/replay"): [{"current_template": True}],
        ("POST", "{slug}/erase"): [{name: PERSON[name]} for name in ("email", "phone")],
        ("PUT", "/recipients/{id}"): [PERSON, {}],
        ("PATCH", "/recipients/{id}"): [PERSON],
        ("POST", "/devices"): [{"token": "new", "platform": "ios", "app": "web"}],
        ("POST", "/recipients"): [{"recipients": [KEY, {"id": "new", **PERSON}]}],
        ("DELETE", "/recipients"): [{"recipients": [KEY]}],
        **{("POST", f"/{mark}"): marks for mark in ("read", "unread", "archive", "unarchive")},
        ("POST", "/uploads"): [
            {"file": CSV, "kind": "import", "topic": KEY, **reading},
            {"file": CSV, **sending},
            {"file": CSV, "kind": "send", **WHATSAPP_STEP, "parameters": '{"body": ["7"]}'},
        ],
        ("POST", "/start"): [{"skip_bad_rows": True}],
    }
