"""Calls every route with each kind of token, to check what the token must not reach."""

import re
from functools import partial
from uuid import uuid4

import pytest
from django.apps import apps
from django.core import serializers
from django.urls import get_resolver
from drf_spectacular.generators import EndpointEnumerator

from tenants.admin.display import url_of as admin_url
from tenants.models import ApiKey
from tests.admin.browsing import an_operator
from tests.fixtures import Api
from tests.tenants.helpers import member, recipient

MARK = "victims-own"
BODIES = ({}, {"name": "changed"}, {"recipients": ["x"]}, {"all": True})
# Routes that belong to no tenant.
PUBLIC = ("/api/schema", "/api/docs", "/api/v1/auth/")
SENDING = {"/events", "/events/batch", "/send", "/events/{pk}/cancel"}


def endpoints(only=lambda view: True):
    found = EndpointEnumerator(get_resolver().url_patterns).get_api_endpoints()
    return [(verb, at) for at, _, verb, view in found if not at.startswith(PUBLIC) and only(view)]


def for_recipient(view):
    return view.initkwargs.get("for_recipient", getattr(view.cls, "for_recipient", False))


def url_of(names, path, slug):
    path = path.replace("{slug}", slug)
    return re.sub(r"([\w-]+)/\{\w+\}", lambda m: f"{m[1]}/{names.get(m[1], MARK)}", path)


def fill(victim, receiver):
    """Give the victim one resource of each kind, and return their URL identifiers."""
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
            # These would create a resource that contains MARK in the intruder's own tenant.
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


@pytest.mark.parametrize("owner", ["acme", "*"], ids=["tenant", "operator"])
@pytest.mark.parametrize(
    ("scope", "allowed"), [("send", SENDING), ("backend", {*SENDING, "/recipients/{id}/token"})]
)
def test_a_producers_key_reaches_only_its_routes(tenant, receiver, owner, scope, allowed):
    names, form = fill(tenant, receiver), admin_url(ApiKey, page="add", tenant=owner)
    key = Api(*an_operator().submit(form, {"scope": scope}).shown_once)

    reached = set()
    for method, path in endpoints():
        url = url_of(names, path, "acme")
        reply = key.request(method, url, None if method == "GET" else {})
        assert MARK.encode() not in reply.body, (method, path)
        # The ingest asks for a signature, not a key.
        if reply.status not in ((401, 404) if "/ingest/" in f"{path}/" else (403,)):
            reached.add((method, path.removeprefix("/api/v1/tenants/{slug}")))

    assert reached == {("POST", path) for path in allowed}
    key.get("/metrics").expect(403)


def test_a_send_key_gets_back_only_ids_and_counts(tenant, receiver):
    fill(tenant, receiver)
    key = Api(tenant.post("api-keys", {}).expect(201)["key"], tenant.prefix)
    event = {"type": MARK, "to": [MARK]}
    send = {"channel": "in_app", "template": MARK, "to": [MARK]}

    sent = key.post("send", send).expect(202)
    (batched,) = key.post("events/batch", {"events": [event]}).expect(202)["events"]
    assert set(sent) == set(batched) == set(key.post("events", event).expect(202)) == {"id"}
    assert set(key.post(f"events/{sent['id']}/cancel").expect(200)) == {"cancelled", "too_late"}
    key.post("events/preview", event).expect(403)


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


def test_every_route_requires_authentication(tenant):
    for method, path in endpoints():
        url = re.sub(r"\{\w+\}", str(uuid4()), path.replace("{slug}", "acme"))
        reply = tenant.anonymous().request(method, url, {})
        assert reply.status in ((401, 404) if "/ingest/" in path else (401,)), (method, path)
