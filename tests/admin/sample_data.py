"""A tenant with a row in every table."""

from django.contrib import admin

from channels_app.models import ChannelConfig, WhatsAppApproval, WhatsAppPoll, WhatsAppTemplate
from notifications.delivery.actions import bulk
from notifications.models import Delivery, RateLimitWindow, Receipt
from tenants.admin.display import url_of
from tenants.writes import Author
from tests.notifications.uploads import steps as uploads

SECRET = "marker-secret-9f3c"
CODE = "marker-code-771204"


def fill(tenant, word):
    """Fill every table. Each row that can hold text contains `word`."""
    tenant.config("email", key=f"{word}-mail")
    gateway = {"base_url": "http://127.0.0.1:9", "secrets": {"key": SECRET}, "body": "{}"}
    tenant.config("sms", "http", gateway, key=f"{word}-sms", active=False)
    chat = tenant.config("whatsapp", key=f"{word}-whatsapp")
    tenant.post("sources", {"key": word, "kind": "github", "secret": SECRET}).expect(201)
    tenant.template(word, subject=f"{word} {{{{ data.code }}}}", text="Hi", html="<p>Hi</p>")
    tenant.post("whatsapp-templates", {"key": word, "content": {"en": {"body": word}}}).expect(201)
    tenant.rule({"channel": "email", "template": word}, "in_app", key=word, event_type=word)
    tenant.put(f"recipients/{word}", {"email": f"{word}@example.com"}).expect(201)
    tenant.post(f"recipients/{word}/devices", {"token": word}).expect(201)
    tenant.post("suppressions", {"channel": "email", "address": f"no-{word}@a.example"}).expect(201)
    tenant.post(f"topics/{word}/recipients", {"recipients": [word]}).expect(200)
    tenant.patch("preferences", {"categories": {word: {"sms": False}}}).expect(200)
    tenant.post("members", {"email": f"{word}@staff.example", "role": "owner"}).expect(201)
    event = {"type": word, "to": [word], "data": {"code": word}}
    tenant.post("events", event, headers={"Idempotency-Key": word}).expect(202)
    tenant.event(word, to=[word], data={"code": CODE}, sensitive=True)
    tenant.event(word, to=[word], exclude=[word])
    file = {"filename": f"{word}.txt", "content_type": "text/plain", "content": "aGk="}
    tenant.send("email", [word], attachments=[file])
    uploads.check(tenant, f"id,email\n{word},{word}@example.com\nbad,{word}\n")
    tenant.settle()
    # Still pending, so not yet erased.
    tenant.event(word, to=[word], data={"code": CODE}, sensitive=True, send_at="2999-01-01T00:00Z")

    config = ChannelConfig.objects.get(key=chat["key"])
    delivery = Delivery.objects.filter(tenant=config.tenant).first()
    Receipt.objects.create(config=config, delivery=delivery, fingerprint=word, status="delivered")
    bulk.start(Author(word, config.tenant_id), "cancel", {"recipient": f"no-{word}"})
    RateLimitWindow.objects.get_or_create(config=config)
    WhatsAppPoll.objects.get_or_create(config=config)
    WhatsAppApproval.objects.update_or_create(
        {"status": "rejected", "reason": f"{word} is too vague"},
        template=WhatsAppTemplate.objects.get(key=word),
        config=config,
        language="en",
    )


def row_urls(model, pk):
    """Every URL that the model's admin has for one row, custom ones included."""
    prefix = f"{model._meta.app_label}_{model._meta.model_name}_"
    return [
        url_of(model, pk, pattern.name.removeprefix(prefix))
        for pattern in admin.site.get_model_admin(model).get_urls()
        if pattern.name and list(pattern.pattern.converters) == ["object_id"]
    ]


def list_urls(model):
    patterns = admin.site.get_model_admin(model).get_urls()
    return [url_of(model) + str(p.pattern) for p in patterns if not p.pattern.converters]
