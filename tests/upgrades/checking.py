"""Checks the data that `filling` wrote, after an upgrade or a move."""

import hmac

from django.contrib import admin
from django.urls import reverse
from standardwebhooks import Webhook

from tests.harness import Client, TenantClient, wait_until
from tests.upgrades import filling
from tests.upgrades.support import IDLE, AdminBrowser, read, run_only


def assert_intact(install, vendors, notes):
    shop, depot = (TenantClient(install.url, **notes["tenants"][s]) for s in ("shop", "depot"))
    sent_before = _SentMessages(vendors)

    idle = run_only(install, IDLE)
    _check_responses(install, notes)
    _check_credentials(install, shop, notes)
    assert idle.stop() == 0

    install.start()
    _check_pending_work(depot, sent_before, notes)
    _check_new_work(shop, sent_before, notes)
    assert "Traceback" not in install.logs()


def assert_uploads_list_their_messages(install, notes):
    depot = TenantClient(install.url, **notes["tenants"]["depot"])
    uploads = depot.list("uploads")
    listed = [len(depot.list(f"deliveries?upload={upload['id']}")) for upload in uploads]
    assert listed == [upload["processed"] for upload in uploads] == [0, 1, 1]


class _SentMessages:
    """What reaches the vendors from now on."""

    def __init__(self, vendors):
        self.mails, self.hooks = vendors.smtp.messages, vendors.hooks.requests
        self.chats, self.postmark = vendors.meta.messages, vendors.postmark.server.requests
        for arrived in (self.mails, self.hooks, self.chats, self.postmark):
            arrived.clear()


def _without_new_fields(now, then):
    """Drop the fields that a later release has added to a response."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {name: _without_new_fields(now[name], then[name]) for name in then if name in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(_without_new_fields, now, then))
    return now


def _check_responses(install, notes):
    tokens = [install.client.post("/api/v1/auth/login", who).expect(200) for who in notes["logins"]]
    operator = Client(install.url, tokens[0]["access"], "/api/v1/")
    for path, answer in notes["answers"].items():
        now = read(operator, path)
        for each in (now, answer):
            each.get("reasons", []).sort(key=str)  # Equal counts come in any order.
        assert _without_new_fields(now, answer) == answer, path

    # Some tables show only in the admin.
    browser, login = AdminBrowser(install), notes["logins"][0]
    browser.submit("/admin/login/", username=login["email"], password=login["password"])
    for model in admin.site._registry:
        page = reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")
        assert browser.open(page).status == 200, page


def _check_credentials(install, shop, notes):
    assert Client(install.url, notes["revoked_key"], shop.prefix).get("rules").status == 401
    assert install.client.get(notes["unsubscribe_path"]).status == 200
    shop.ingest(b"{}", "unheard").expect(202)
    signature = hmac.digest(filling.SOURCE_SECRET.encode(), b"{}", "sha256").hex()
    signed = {"X-Hub-Signature-256": f"sha256={signature}", "X-GitHub-Event": "push"}
    signed["X-GitHub-Delivery"] = "1"
    install.client.post("/webhooks/shop/ingest/code", body=b"{}", headers=signed).expect(202)


def _check_pending_work(depot, sent, notes):
    def only_the_future_is_left():
        unended = [row for row in depot.list("deliveries") if not row["ended_at"]]
        owed = sum(map(len, notes["mail_owed"].values()))
        return len(sent.mails) >= owed and [row["status"] for row in unended] == ["pending"]

    wait_until(only_the_future_is_left, interval=0.2)
    subjects = {}
    for mail in sorted(sent.mails, key=lambda mail: mail.subject):
        subjects.setdefault(*mail.recipients, []).append(mail.subject)
    assert subjects == notes["mail_owed"]
    (attached,) = (part for mail in sent.mails for part in mail.parsed.iter_attachments())
    assert attached.get_content() == filling.EVERY_BYTE
    assert [chat["template"]["name"] for chat in sent.chats] == ["shipped"]

    (hook,) = sent.hooks
    body = Webhook(notes["webhook_secret"]).verify(hook.body, dict(hook.headers))
    assert (hook.headers["webhook-id"], body["data"]) == (
        notes["in_flight"],
        {"note": filling.SPECIAL_TEXT},
    )
    attempts = depot.get(f"deliveries/{notes['in_flight']}").expect(200)["attempts"]
    assert [attempt["outcome"] for attempt in attempts] == ["outcome_unknown", "sent"]

    assert [item["subject"] for item in depot.list("recipients/driver/inbox")] == ["Awaited"]
    # A search does not wait for a worker that is writing to the index.
    wait_until(lambda: len(depot.list("notifications/search?q=expanded")) == 3)
    # It was never sent, so only the queued index update can have put it in the index.
    wait_until(lambda: len(depot.list("notifications/search?q=%22not+yet%22")) == 1)
    filling.wait_for_status(depot, notes["unchecked_upload"], "checked")


def _check_new_work(shop, sent, notes):
    once = notes["idempotent"]
    repeat = shop.post("events", once["request"], headers={"Idempotency-Key": "once"})
    assert repeat.expect(202) == once["answer"]

    inbox = shop.list("recipients/buyer/inbox")
    for type in ("shown", "mailed"):
        event = filling.route(shop, type, "buyer", filling.person("newcomer"), data={"order": 10})
        wait_until(lambda e=event: all(d["ended_at"] for d in shop.list(f"deliveries?event={e}")))
    newest, *rest = shop.list("recipients/buyer/inbox")
    assert (newest["subject"], rest) == ("Order 10 has shipped", inbox)
    assert [mail.json()["Subject"] for mail in sent.postmark] == ["Order 10 has shipped"] * 2
    wait_until(lambda: len(shop.list("notifications/search?q=%22order+10%22")) == 4)
