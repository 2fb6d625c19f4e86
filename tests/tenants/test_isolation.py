"""Walks the whole URL table with one tenant's key, after another tenant's things."""

import re

from django.apps import apps
from django.core import serializers
from django.urls import get_resolver
from drf_spectacular.generators import EndpointEnumerator

MARK = "victims-own"
BODIES = ({}, {"name": "changed"}, {"recipients": ["x"]}, {"all": True})
# What belongs to no tenant.
PUBLIC = ("/api/schema", "/api/docs", "/api/v1/auth/")


def endpoints():
    found = EndpointEnumerator(get_resolver().url_patterns).get_api_endpoints()
    return [(method, path) for path, _, method, _ in found if not path.startswith(PUBLIC)]


def fill(victim, receiver):
    """Give the victim one of everything; answer the names that each kind goes by in a URL."""
    victim.webhook(receiver, key=MARK)
    victim.template(MARK, text=MARK)
    victim.rule("webhook", "in_app", key=MARK)
    victim.put(f"recipients/{MARK}", {"name": MARK}).expect(201)
    victim.post(f"recipients/{MARK}/devices", {"token": MARK}).expect(201)
    event = victim.event(MARK, to=[MARK])
    delivery = victim.settle()[-1]
    return {
        "events": event,
        "deliveries": delivery["id"],
        "notifications": delivery["notification"],
        "members": victim.post("members", {"email": f"{MARK}@example.com"}).expect(201)["id"],
        "api-keys": victim.post("api-keys", {"name": MARK}).expect(201)["id"],
        "suppressions": victim.post("suppressions", {"channel": "push", "address": MARK}).expect(
            201
        )["id"],
    }


def snapshot(slug):
    tenant = apps.get_model("tenants.Tenant").objects.filter(slug=slug)
    owned = [model for model in apps.get_models() if hasattr(model, "tenant")]
    rows = [
        row for model in owned for row in model.objects.filter(tenant__in=tenant).order_by("pk")
    ]
    return serializers.serialize("python", [*tenant, *rows])


def test_a_tenants_key_reaches_nothing_of_another_tenant(new_tenant, receiver):
    victim, intruder = new_tenant("victim"), new_tenant("intruder")
    names = fill(victim, receiver)
    before = snapshot("victim")

    def url(path, slug):
        path = path.replace("{slug}", slug)
        return re.sub(r"([\w-]+)/\{\w+\}", lambda m: f"{m[1]}/{names.get(m[1], MARK)}", path)

    assert len(endpoints()) > 60
    for method, path in endpoints():
        for body in BODIES if method != "GET" else [None]:
            if "{slug}" in path:
                theirs = intruder.request(method, url(path, "victim"), body)
                # The ingest asks for a signature, not a key.
                assert theirs.status in ((401, 404) if "/ingest" in path else (404,)), (
                    method,
                    path,
                )
            # What these make, in the intruder's own tenant, would bear the mark.
            if method != "PUT" and "/topics/" not in path:
                own = intruder.request(method, url(path, "intruder"), body)
                assert own.status < 500 and (own.status >= 400 or MARK.encode() not in own.body), (
                    method,
                    path,
                )
                if re.search(r"\{(?!slug)", path):
                    assert own.status in (400, 401, 403, 404), (method, path)
                if "ingest-secret" in path:
                    break

    assert snapshot("victim") == before


def test_every_route_asks_who_is_calling(tenant):
    for method, path in endpoints():
        reply = tenant.anonymous().request(method, re.sub(r"\{\w+\}", "acme", path), {})
        assert reply.status in ((401, 404) if "/ingest/" in path else (401,)), (method, path)
