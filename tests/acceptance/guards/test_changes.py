"""A change made through one process applies at once in others, whose caches hold the old value.

Each job has a process of its own, so it is known which of them did it.
"""

import copy

import grpc
import pytest

from notifications.tasks import QUEUES
from tests.acceptance.guards.steps import add_template, ended
from tests.acceptance.steps import add_config
from tests.harness import Client, Install, free_port
from tests.harness.rpc import RpcClient

pytestmark = pytest.mark.production


@pytest.fixture(scope="module")
def install(postgres):
    """`install.url` takes events, and `install.other_url` takes changes."""
    with Install(postgres) as own:
        port, sending = free_port(), [queue for queue in QUEUES if queue != "route"]
        own.other_url = f"http://127.0.0.1:{port}"
        for queues in (["route"], sending):
            own.spawn("worker", "--processes", "1", "--queues", ",".join(queues))
        own.spawn("grpc")
        own.spawn("beat")
        other = own.spawn("web", "--processes", "1", "--port", str(port))
        own.wait_until_ready(own.spawn("web", "--processes", "1"))
        other.wait_for(lambda: "Serving" in other.log())
        yield own


@pytest.fixture(scope="module")
def tenant(install):
    made = install.create_tenant()
    made.request("PUT", "recipients/ada", {"email": "ada@example.com"}).expect(201)
    add_config(made, "email", "capture", {})
    return made


@pytest.fixture
def editor(install, tenant):
    return Client(install.other_url, tenant.api_key, tenant.prefix)


def patch(editor, path, **fields):
    return editor.request("PATCH", path, fields).expect(200)


def add_rule(editor, key, channel="email", **step):
    rule = {"key": key, "event_type": key, "category": key, "steps": [{"channel": channel, **step}]}
    editor.post("rules", rule).expect(201)


def delivery_of(tenant, event_type):
    return ended(
        tenant, tenant.post("events", {"type": event_type, "to": ["ada"]}).expect(202)["id"]
    )


def test_a_changed_rule_applies_to_the_next_event(tenant, editor):
    add_rule(editor, "rule")
    for channel in ("email", "in_app") * 2:
        patch(editor, "rules/rule", steps=[{"channel": channel}])
        assert delivery_of(tenant, "rule")["channel"] == channel


def test_a_changed_template_applies_to_the_next_event(tenant, editor):
    add_template(editor, "words", "First").expect(201)
    add_rule(editor, "template", "in_app", template="words")
    for text in ("One", "Two", "Three"):
        patch(editor, "templates/words", content={"en": {"text": text}})
        assert delivery_of(tenant, "template")["content"]["text"] == text


def test_a_changed_config_applies_to_the_next_event(tenant, editor, receiver):
    add_config(editor, "webhook", "webhook", {"url": receiver.url})
    add_rule(editor, "config", "webhook")
    for word in ("one", "two", "three"):
        settings = {"url": f"{receiver.url}/{word}", "headers": {"X-Key": word}}
        patch(editor, "channel-configs/webhook", settings=settings)
        delivery_of(tenant, "config")
        request = receiver.requests[-1]
        assert (request.path, request.headers["X-Key"]) == (f"/{word}", word)


@pytest.mark.parametrize("path", ["preferences", "recipients/ada/preferences"])
def test_a_changed_preference_applies_to_the_next_event(tenant, editor, path):
    category = path.partition("/")[0]
    add_rule(editor, category)
    for wanted in (True, False, True):
        patch(editor, path, categories={category: {"email": wanted}})
        assert delivery_of(tenant, category)["status"] == ("sent" if wanted else "skipped")


def test_a_revoked_key_is_refused_at_once(install, tenant, editor):
    made = editor.post("api-keys", {}).expect(201)
    producer = Client(install.url, made["key"], tenant.prefix)
    with RpcClient(install) as rpc:
        producer.post("events", {"type": "key"}).expect(202)
        rpc.call("SendEvent", tenant, token=made["key"], type="key")

        editor.request("DELETE", f"api-keys/{made['id']}").expect(204)

        producer.post("events", {"type": "key"}).expect(401)
        with pytest.raises(grpc.RpcError, match="revoked"):
            rpc.call("SendEvent", tenant, token=made["key"], type="key")


def test_a_replaced_ingest_secret_is_refused_at_once(tenant, editor):
    tenant.ingest(b"{}", "secret").expect(202)
    with_new_secret = copy.copy(tenant)
    with_new_secret.ingest_secret = editor.post("ingest-secret", {"overlap": 0}).expect(200)[
        "ingest_secret"
    ]

    tenant.ingest(b"{}", "secret").expect(401)
    with_new_secret.ingest(b"{}", "secret").expect(202)
