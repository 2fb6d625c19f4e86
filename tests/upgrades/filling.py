"""Fills every table of an install through the product's own interfaces.

The tenant `shop` has a finished history. `depot` has pending work of every kind when the install
is killed. Returns notes: the secrets that were shown once, what the API returned at the end, and
the messages that the vendors have yet to receive.
"""

import re
from base64 import b64encode
from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit

from tests.acceptance.steps import add_config
from tests.fakes.http import HANG, Answer
from tests.fakes.vendors import meta
from tests.fakes.vendors.postmark import CALLBACK_SECRET, Case
from tests.harness import Client, TenantClient, wait_until
from tests.harness.environment import ROOT
from tests.upgrades.stored import rows_in
from tests.upgrades.support import WHATSAPP_BODY, AdminBrowser, read, run_only

DAY = 24 * 3600
SOON = 2
OPERATOR, EDITOR = "operator@example.com", "editor@example.com"
EDITOR_PASSWORD = "a-password-for-tests"
SOURCE_SECRET = "a-source-secret-for-tests"
EVERY_BYTE = bytes(range(256))
SPECIAL_TEXT = "nul \0 tab \t line \n slash \\N quote '\" طلب 订单 🚚"
ORDER = {"subject": "Order {{ data.order }} has shipped", "text": "{{ unsubscribe_url }}"}
LISTS = (
    "api-keys", "channel-configs", "members", "notifications", "recipients", "rules", "sources",
    "suppressions", "templates", "topics", "uploads", "whatsapp-templates",
)  # fmt: skip
SEARCHES = ("shipped", "%22order+2+has%22", "buyer%40example.com", "%E8%AE%A2%E5%8D%95")


def person(role):
    return {"id": role, "email": f"{role}@example.com"}


def later(seconds):
    return (datetime.now(UTC) + timedelta(seconds=seconds)).isoformat()


def add_rule(tenant, key, *steps, **options):
    tenant.post("rules", {"key": key, "event_type": key, "steps": steps, **options}).expect(201)


def route(tenant, type, *to, **fields):
    """Routed by the web process, so that it needs no worker."""
    event = tenant.post("events", {"type": type, "to": to, **fields}).expect(202)["id"]
    tenant.post(f"events/{event}/process").expect(200)
    return event


def upload(tenant, table, **fields):
    parts = [f'name="{name}"\r\n\r\n{value}' for name, value in fields.items()]
    parts.append(f'name="file"; filename="people.csv"\r\n\r\n{table}')
    body = "".join(f"--cut\r\nContent-Disposition: form-data; {part}\r\n" for part in parts)
    headers = {"Content-Type": "multipart/form-data; boundary=cut"}
    reply = tenant.post("uploads", body=f"{body}--cut--\r\n".encode(), headers=headers)
    assert reply.status < 300, reply.body
    return f"uploads/{reply.json()['id']}"


def wait_for_status(tenant, path, status):
    wait_until(lambda: tenant.get(path).expect(200)["status"] == status, what=f"{path} {status}")


def wait_for_delivery(tenant, query):
    return wait_until(lambda: tenant.list(f"deliveries?{query}"), what=query)[0]


class Filler:
    def __init__(self, install, vendors, checkout=ROOT):
        self.install, self.vendors, self.checkout = install, vendors, checkout
        self.admin = AdminBrowser(install)
        self.notes = {"tenants": {}}

    def run(self):
        self.set_up(run_only(self.install, checkout=self.checkout))
        self.configure_shop()
        self.write_history()
        self.report_on_history()
        self.configure_depot()
        wait_until(self.is_idle)
        assert self.install.stop() == [0]

        run_only(self.install, "deliver_webhook", checkout=self.checkout)
        self.leave_pending_work()
        answers = {path: read(self.operator, path) for path in self.paths()}
        self.install.kill()
        self.vendors.hooks.answer = Answer()
        return self.notes | {"answers": answers}

    def set_up(self, process):
        password = re.search(r"Password: +(\S+)", process.log())[1]
        self.admin.submit("/admin/login/", username=OPERATOR, password=password)
        login = {"email": OPERATOR, "password": password}
        token = self.install.client.post("/api/v1/auth/login", login).expect(200)["access"]
        self.operator = Client(self.install.url, token, "/api/v1/")
        self.install.client.post("/api/v1/auth/login", login | {"password": "no"}).expect(401)
        self.shop, self.depot = self.add_tenant("shop"), self.add_tenant("depot")

        self.shop.post("members", {"email": EDITOR, "role": "editor"}).expect(201)
        link = process.wait_for(lambda: re.search(r"/invitations?/(\S+)", process.log()))
        editor = {"email": EDITOR, "password": EDITOR_PASSWORD}
        joining = editor | {"name": "Editor", "invitation": link[1]}
        self.install.client.post("/api/v1/auth/register", joining).expect(201)
        self.shop.post("members", {"email": "viewer@example.com", "role": "viewer"}).expect(201)
        revoked = self.shop.post("api-keys", {"name": "Revoked", "scope": "read"}).expect(201)
        self.shop.request("DELETE", f"api-keys/{revoked['id']}").expect(204)
        self.notes |= {"logins": [login, editor], "revoked_key": revoked["key"]}

    def add_tenant(self, slug):
        made = self.operator.post("tenants", {"slug": slug, "name": slug.title()}).expect(201)
        kept = {name: made[name] for name in ("slug", "api_key", "ingest_secret")}
        self.notes["tenants"][slug] = kept
        return TenantClient(self.install.url, **kept)

    def configure_shop(self):
        shop = self.shop
        profile = {"retention_days": 30, "daily_caps": {"email": 1000}, "timezone": "Asia/Riyadh"}
        shop.request("PATCH", shop.prefix.rstrip("/"), profile).expect(200)
        # The secret in the notes becomes the previous one, which is still accepted.
        shop.post("ingest-secret", {"overlap": 7 * DAY}).expect(200)
        shop.post("sources", {"key": "code", "kind": "github", "secret": SOURCE_SECRET}).expect(201)
        limit = {"count": 100, "seconds": 1}
        mail = add_config(
            shop, "email", "postmark", self.vendors.postmark.settings(), rate_limit=limit
        )
        self.callback = urlsplit(mail["callback_url"]).path
        add_config(shop, "webhook", "webhook", {"url": self.vendors.hooks.url})

        shop.post("templates", {"key": "order", "content": {"en": {"text": "Draft"}}}).expect(201)
        arabic = {"subject": "الطلب {{ data.order }}", "html": "<p>في الطريق</p>"}
        content = {"content": {"en": ORDER, "ar": arabic}}
        shop.request("PATCH", "templates/order", content).expect(200)
        for kind, thing in {
            "channel-configs": {"channel": "sms", "provider": "capture"},
            "templates": {"content": {"en": {"text": "From the operator"}}},
            "whatsapp-templates": {"content": {"en": {"body": "Hello from us."}}},
        }.items():
            shared = {"key": "common", "granted_to": ["shop"], **thing}
            self.operator.post(f"shared/{kind}", shared).expect(201)

        email, in_app = ({"channel": name, "template": "order"} for name in ("email", "in_app"))
        add_rule(shop, "mailed", email, category="orders", condition="data.order > 0")
        add_rule(shop, "shown", in_app | {"throttle": {"count": 9, "seconds": DAY}})
        add_rule(shop, "hooked", {"channel": "webhook"})
        add_rule(shop, "texted", {"channel": "sms", "template": "common"})

        buyer = person("buyer") | {"phone": "+14155550123", "data": {"note": SPECIAL_TEXT}}
        shop.request("PUT", "recipients/buyer", {"email": "earlier@example.com"}).expect(201)
        shop.request("PUT", "recipients/buyer", buyer).expect(200)
        shop.post("recipients/buyer/devices", {"token": "device-1", "platform": "web"}).expect(201)
        shop.request("PATCH", "recipients/buyer/preferences", {"channels": {"push": False}})
        shop.request("PATCH", "preferences", {"channels": {"whatsapp": False}}).expect(200)
        shop.post("suppressions", {"channel": "email", "address": "gone@example.com"}).expect(201)

    def write_history(self):
        shop = self.shop
        for order in range(1, 5):
            event = route(shop, "shown", "buyer", data={"order": order})
            wait_for_delivery(shop, f"event={event}&status=delivered")
        # A replay returns the first to the top, so the inbox's order is not that of the ids.
        first = shop.list("deliveries?channel=in_app")[-1]
        assert shop.post(f"deliveries/{first['id']}/replay").status < 300
        wait_for_status(shop, f"deliveries/{first['id']}", "delivered")
        _, read_one, archived, _ = shop.list("recipients/buyer/inbox")
        shop.post("recipients/buyer/inbox/read", {"ids": [read_one["id"]]}).expect(200)
        shop.post("recipients/buyer/inbox/archive", {"ids": [archived["id"]]}).expect(200)

        self.vendors.hooks.script(Answer(503, b"busy \0 \xff"))
        body = b'{"price": 19.90, "huge": 1e400, "note": "nul \\u0000 \xe8\xae\xa2\xe5\x8d\x95"}'
        shop.ingest(body, "hooked").expect(202)
        wait_for_delivery(shop, "channel=webhook&status=sent")
        route(shop, "texted", "buyer", data={"code": "123456"}, sensitive=True)
        route(shop, "mailed", {"email": "gone@example.com"}, data={"order": 5})
        route(shop, "unheard", data={"note": SPECIAL_TEXT})
        cancelled = route(shop, "mailed", "buyer", data={"order": 6}, send_at=later(DAY))
        shop.post(f"events/{cancelled}/cancel").expect(200)
        self.vendors.postmark.script(Case.BAD_CONTENT)
        route(shop, "mailed", "buyer", data={"order": 7})
        wait_for_delivery(shop, "status=failed")

        request = {"type": "mailed", "to": ["buyer"], "data": {"order": 8}}
        event = shop.post("events", request, headers={"Idempotency-Key": "once"}).expect(202)
        self.notes["idempotent"] = {"request": request, "answer": event}
        imported = upload(shop, "id,email\nreader,reader@example.com\nodd,no", kind="import")
        wait_for_status(shop, imported, "checked")
        assert shop.post(f"{imported}/start", {"skip_bad_rows": True}).status < 300
        wait_for_status(shop, imported, "done")

    def report_on_history(self):
        password = b64encode(f"tidings:{CALLBACK_SECRET}".encode()).decode()
        for role, status, word in [
            ("buyer", "delivered", {"RecordType": "Delivery"}),
            ("leaver", "bounced", {"RecordType": "Bounce", "Type": "HardBounce", "ID": 1}),
        ]:
            event = route(self.shop, "mailed", person(role), data={"order": 9})
            sent = wait_for_delivery(self.shop, f"event={event}&status=sent")
            word |= {"MessageID": sent["provider_id"], "Email": sent["address"]}
            headers = {"Authorization": f"Basic {password}"}
            assert self.install.client.post(self.callback, word, headers=headers).status == 200
            wait_for_status(self.shop, f"deliveries/{sent['id']}", status)
        text = self.vendors.postmark.server.requests[-1].json()["TextBody"]
        self.notes["unsubscribe_path"] = re.search(r"/preferences/\S+", text)[0]

    def configure_depot(self):
        depot, vendors = self.depot, self.vendors
        add_config(depot, "email", "smtp", vendors.smtp.settings())
        hook = add_config(depot, "webhook", "webhook", {"url": vendors.hooks.url})
        self.notes["webhook_secret"] = hook["settings"]["secret"]
        whatsapp = add_config(depot, "whatsapp", "meta", vendors.meta.settings())
        contact = {"wa_id": "14155550100", "user_id": "US.1349"}
        seen = {"metadata": {"phone_number_id": meta.PHONE}, "contacts": [contact]}
        body, headers = meta.webhook("messages", seen)
        path = urlsplit(whatsapp["callback_url"]).path
        assert Client(self.install.url).post(path, body=body, headers=headers).status == 200
        approved = [{"config": "whatsapp", "language": "en", "name": "shipped"}]
        template = {"key": "shipped", "content": {"en": {"body": WHATSAPP_BODY}}}
        depot.post("whatsapp-templates", template | {"approved": approved}).expect(201)
        listed = "{% for event in events %}{{ event.data.n }}{% endfor %}"
        for key, subject in {"plain": "{{ data.subject }}", "listed": f"Digest {listed}"}.items():
            content = {"en": {"subject": subject, "text": "Hello"}}
            depot.post("templates", {"key": key, "content": content}).expect(201)
        add_rule(depot, "mailed", {"channel": "email", "template": "plain"})
        digest = {"channel": "email", "template": "listed", "digest": {"window": 1}}
        add_rule(depot, "gathered", digest)
        add_rule(depot, "hooked", {"channel": "webhook"})
        add_rule(depot, "shown", {"channel": "in_app", "template": "plain"})
        filled = {"whatsapp_template": "shipped", "parameters": {"body": ["{{ data.order }}"]}}
        add_rule(depot, "chatted", {"channel": "whatsapp", **filled})
        crew = {"recipients": [person(role) for role in ("driver", "packer", "clerk")]}
        assert depot.post("topics/crew/recipients", crew).status < 300

        vendors.smtp.script("DATA", "554 5.6.0 Message refused")
        route(depot, "mailed", "clerk", data={"subject": "Replayed"})
        wait_for_delivery(depot, "status=failed")
        self.uploads = [self.upload_mail(subject) for subject in ("Uploaded", "Half uploaded")]
        for path in self.uploads:
            wait_for_status(depot, path, "checked")
        depot.post(f"{self.uploads[0]}/start", {})
        wait_for_delivery(depot, "status=sent")

    def upload_mail(self, subject):
        table = f"email,subject\nsupplier@example.com,{subject}"
        return upload(self.depot, table, kind="send", channel="email", template="plain")

    def is_idle(self):
        """Whether no work is pending, and the periodic tasks have written their rows."""
        tenants = (self.shop, self.depot)
        rows = [row for tenant in tenants for row in tenant.list("deliveries")]
        tables = ("notifications_total", "notifications_searchblock", "channels_app_whatsapppoll")
        self.shop.list("notifications/search?q=shipped")  # Brings the index up to date.
        ended = all(row["ended_at"] for row in rows)
        return ended and all(rows_in(self.install, table) for table in tables)

    def leave_pending_work(self):
        depot = self.depot
        self.admin.submit("/admin/notifications/bulkjob/replay/?tenant=depot")
        self.vendors.hooks.answer = HANG
        route(depot, "hooked", data={"note": SPECIAL_TEXT})
        self.notes["in_flight"] = wait_for_delivery(depot, "status=sending")["id"]
        route(depot, "mailed", "driver", data={"subject": "Pending"}, ttl=DAY)
        soon = route(depot, "mailed", "driver", data={"subject": "Scheduled"}, send_at=later(SOON))
        route(depot, "mailed", "driver", data={"subject": "Not yet"}, send_at=later(7 * DAY))
        route(depot, "mailed", {"topic": "crew"}, data={"subject": "Expanded"})
        route(depot, "mailed", "driver", data={"subject": "Left out"}, exclude=["driver"])
        route(depot, "shown", "driver", data={"subject": "Awaited"})
        route(depot, "chatted", {"phone": "+14155550124"}, data={"order": 7})
        for n in (1, 2):
            route(depot, "gathered", "packer", data={"n": n})
        withdrawn = route(depot, "gathered", "packer", data={"n": 0})
        depot.post(f"events/{withdrawn}/cancel").expect(200)
        route(depot, "gathered", "clerk", data={"n": 3}, send_at=later(SOON))
        route(depot, "mailed", "driver", person("temp"), data={"subject": "Shared"})
        assert depot.post("recipients/temp/erase").expect(200)["events_waiting"] == 1

        attached = {"filename": "all.bin", "content_type": "application/octet-stream"}
        attached["content"] = b64encode(EVERY_BYTE).decode()
        send = {"channel": "email", "to": ["driver"], "attachments": [attached]}
        depot.post("send", send | {"content": {"subject": "Unrouted", "text": "Hi"}}).expect(202)
        assert depot.post(f"{self.uploads[1]}/start", {}).status < 300
        self.notes["unchecked_upload"] = self.upload_mail("Never started")
        # Until it is due, the API's response about it depends on the clock.
        wait_until(lambda: depot.list(f"deliveries?event={soon}")[0]["reason"] != "scheduled")
        self.notes["mail_owed"] = {
            "clerk@example.com": ["Digest 3", "Expanded", "Replayed"],
            "driver@example.com": ["Expanded", "Pending", "Scheduled", "Shared", "Unrouted"],
            "packer@example.com": ["Digest 12", "Expanded"],
            "supplier@example.com": ["Half uploaded"],
        }

    def paths(self):
        yield from ("shared/channel-configs", "shared/templates", "shared/whatsapp-templates")
        yield "tenants"
        for tenant in (self.shop, self.depot):
            yield from (f"tenants/{tenant.slug}/{name}" for name in LISTS)
            for name in ("events", "deliveries"):
                yield from (f"tenants/{tenant.slug}/{name}/{r['id']}" for r in tenant.list(name))
        buyer = ("devices", "preferences", "inbox", "inbox?archived=true", "inbox/unread-count")
        yield from (f"tenants/shop/recipients/buyer/{name}" for name in buyer)
        yield from (f"tenants/shop/notifications/search?q={query}" for query in SEARCHES)
        yield from ("tenants/shop/preferences", "tenants/shop/templates/order/versions")
        yield f"tenants/shop/uploads/{self.shop.list('uploads')[0]['id']}/bad-rows"
        yield f"tenants/shop/stats?since={later(-7200)[:19]}Z&until={later(3600)[:19]}Z"
        yield "tenants/depot/topics/crew/recipients"
