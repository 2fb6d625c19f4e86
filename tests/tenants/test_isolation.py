"""Walks the whole URL table with each kind of token, after what it must not reach."""

import re
from functools import partial
from uuid import uuid4

import pytest
from django.apps import apps
from django.core import serializers
from django.urls import get_resolver
from drf_spectacular.generators import EndpointEnumerator

from tests.tenants.helpers import member, recipient

MARK = "victims-own"
BODIES = ({}, {"name": "changed"}, {"recipients": ["x"]}, {"all": True})
# What belongs to no tenant.
PUBLIC = ("/api/schema", "/api/docs", "/api/v1/auth/")


def endpoints(only=lambda view: True):
    found = EndpointEnumerator(get_resolver().url_patterns).get_api_endpoints()
    return [(verb, at) for at, _, verb, view in found if not at.startswith(PUBLIC) and only(view)]


def for_recipient(view):
    return view.initkwargs.get("for_recipient", getattr(view.cls, "for_recipient", False))


def url_of(names, path, slug):
    path = path.replace("{slug}", slug)
    return re.sub(r"([\w-]+)/\{\w+\}", lambda m: f"{m[1]}/{names.get(m[1], MARK)}", path)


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


@pytest.mark.parametrize("holder", ["key", "owner"])
def test_one_tenant_reaches_nothing_of_another(new_tenant, receiver, holder):
    victim, intruder = new_tenant("victim"), new_tenant("intruder")
    url = partial(url_of, fill(victim, receiver))
    if holder == "owner":
        intruder = member(intruder, "owner")
        # An invitation that is not accepted gives nothing.
        victim.post("members", {"email": intruder.email, "role": "owner"}).expect(201)
    before = snapshot("victim")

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


def test_a_viewer_reads_everything_and_changes_nothing(tenant, receiver):
    names, viewer = fill(tenant, receiver), member(tenant, "viewer")
    before = snapshot("acme")

    for method, path in endpoints():
        url = url_of(names, path, "acme")
        status = viewer.request(method, url, None if method == "GET" else {}).status
        if method == "GET":
            assert status == tenant.get(url).status, path
        elif not path.endswith(("/preview", "/render")):
            assert status in ((401, 404) if path.startswith("/webhooks") else (403,)), (
                method,
                path,
            )

    assert snapshot("acme") == before


def test_a_recipient_token_reaches_only_its_recipients_routes(tenant, new_tenant, receiver):
    names = fill(tenant, receiver)
    own, neighbour = recipient(tenant, MARK), recipient(tenant, "neighbour")
    namesake = recipient(new_tenant(), MARK)
    theirs = endpoints(for_recipient)
    before = snapshot("acme")

    assert theirs and all("/recipients/{id}/" in path for _, path in theirs)
    for method, path in endpoints():
        url = url_of(names, path, "acme")
        if (method, path) in theirs:
            refused = {neighbour: (404,), namesake: (404,)}
        else:
            refused = dict.fromkeys((own, neighbour, namesake), (401, 403, 404))
        for client, statuses in refused.items():
            assert client.request(method, url, {}).status in statuses, (method, path)

    assert snapshot("acme") == before
    for method, path in theirs:
        assert own.request(method, url_of(names, path, "acme"), {}).status not in (401, 403), path


def test_every_route_asks_who_is_calling(tenant):
    for method, path in endpoints():
        url = re.sub(r"\{\w+\}", str(uuid4()), path.replace("{slug}", "acme"))
        reply = tenant.anonymous().request(method, url, {})
        assert reply.status in ((401, 404) if "/ingest/" in path else (401,)), (method, path)
