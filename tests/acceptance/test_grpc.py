import json
import socket
from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import grpc
import pytest
from google.protobuf.descriptor_pb2 import FileDescriptorSet
from grpc import StatusCode
from grpc_tools import protoc

from tests.acceptance.steps import forward_to, suspension, wait_until_sent
from tests.fakes.http import Receiver
from tests.harness import Install, wait_until
from tests.harness.environment import ROOT
from tests.harness.rpc import SERVICE, RpcClient


@pytest.fixture(scope="module")
def install(postgres):
    with Install(postgres, env={"TIDINGS_MAX_EVENT_BYTES": "10000"}) as own:
        yield own.start(grpc=True)


@pytest.fixture(scope="module")
def rpc(install):
    with RpcClient(install) as client:
        yield client


@pytest.fixture(scope="module")
def idle(install):
    """A tenant whose every call is refused."""
    return install.create_tenant()


def refusal(rpc, method, client, **fields):
    with pytest.raises(grpc.RpcError) as raised:
        rpc.call(method, client, **fields)
    return raised.value.code(), raised.value.details()


def test_the_descriptor_is_what_the_proto_compiles_to(tmp_path):
    folder, fresh = ROOT / "notifications/intake/rpc", tmp_path / "fresh"
    assert protoc.main(["protoc", f"-I{folder}", f"-o{fresh}", "tidings.proto"]) == 0
    made, kept = (
        FileDescriptorSet.FromString(path.read_bytes())
        for path in (fresh, folder / "tidings.binpb")
    )
    assert made == kept, "Run `make proto`."


def test_health_and_reflection_need_no_key(rpc):
    assert (rpc.health(), rpc.health(SERVICE)) == ("SERVING", "SERVING")
    assert {SERVICE, "grpc.health.v1.Health"} <= set(rpc.reflection.get_services())


def test_an_event_is_delivered_with_its_numbers_and_key_order_intact(install, rpc):
    data = '{"z":19.90,"a":12345678901234567890123,"é":1e400}'
    with Receiver() as receiver:
        tenant = forward_to(receiver, install)
        answer = rpc.call("SendEvent", tenant, type="order.paid", source="shop", data_json=data)
        (request,) = receiver.wait_for(1)
    assert data.encode() in request.body
    assert (request.json()["id"], request.json()["source"]) == (answer["id"], "shop")


def test_recipients_and_options_mean_what_they_do_over_rest(rpc, tenant):
    tenant.post("rules", {"key": "all", "steps": [{"channel": "in_app"}]}).expect(201)
    ada = {"id": "ada", "name": "Ada", "data_json": '{"plan": "gold"}'}
    to = [{"recipient": ada}, {"id": "nobody"}, {"id": "left-out"}, {"members": True}]
    options = {"priority": "urgent", "send_at": "2099-01-01T00:00:00Z", "ttl": 60}
    sent = rpc.call("SendEvent", tenant, type="a", to=to, exclude=["left-out"], **options)
    rpc.call("ProcessWebhookEvent", tenant, event_id=sent["id"])
    assert sorted(
        (row["recipient"], row["priority"], row["expires_at"]) for row in tenant.list("deliveries")
    ) == [(name, "urgent", "2099-01-01T00:01:00Z") for name in ("ada", "nobody")]
    assert [(row["id"], row["data"]) for row in tenant.list("recipients")] == [
        ("ada", {"plan": "gold"})
    ]


def test_a_repeated_key_gets_the_first_response_and_a_different_request_is_refused(rpc, tenant):
    def send(_):
        return rpc.call("SendEvent", tenant, type="a", idempotency_key="k")["id"]

    with ThreadPoolExecutor(8) as pool:
        ids = set(pool.map(send, range(8)))
    code, details = refusal(rpc, "SendEvent", tenant, type="b", idempotency_key="k")
    assert code == StatusCode.ALREADY_EXISTS and "idempotency_key_reused" in details
    assert [event["id"] for event in tenant.list("events")] == list(ids)


def test_processing_many_times_at_once_notifies_once(install, rpc):
    with Receiver() as receiver, ThreadPoolExecutor(8) as pool:
        tenant = forward_to(receiver, install)
        event_id = tenant.ingest(b"{}", "ping").expect(202)["id"]
        answers = list(
            pool.map(lambda _: rpc.call("ProcessWebhookEvent", tenant, event_id=event_id), range(8))
        )
        (delivery,) = wait_until_sent(tenant, 1)
    for answer in answers:
        assert (answer["status"], answer["rules"]) == ("routed", ["all"])
        assert [row["id"] for row in answer["deliveries"]] == [delivery["id"]]
    assert len(receiver.requests) == 1


@pytest.mark.parametrize(
    ("fields", "code", "cause"),
    [
        ({"type": ""}, StatusCode.INVALID_ARGUMENT, "type: This field is required"),
        ({"tenant": ""}, StatusCode.INVALID_ARGUMENT, "tenant:"),
        ({"data_json": "{"}, StatusCode.INVALID_ARGUMENT, "invalid_json: data_json"),
        ({"data_json": "[]"}, StatusCode.INVALID_ARGUMENT, "Expected an object"),
        ({"data_json": "[" * 99 + "]" * 99}, StatusCode.INVALID_ARGUMENT, "64 levels"),
        ({"to": [{"recipient": {"email": "no"}}]}, StatusCode.INVALID_ARGUMENT, "to[0].email"),
        ({"to": [{}]}, StatusCode.INVALID_ARGUMENT, "to[0]"),
        ({"data_json": json.dumps({"a": "x" * 10_000})}, StatusCode.RESOURCE_EXHAUSTED, "10,000"),
        ({"token": ""}, StatusCode.UNAUTHENTICATED, "authorization: Bearer"),
        ({"token": "wrong"}, StatusCode.UNAUTHENTICATED, "unknown"),
    ],
)
def test_a_refusal_names_its_cause_and_stores_nothing(rpc, idle, fields, code, cause):
    answered, details = refusal(rpc, "SendEvent", idle, **{"type": "a", **fields})
    assert answered == code and cause in details
    assert idle.list("events") == []


def test_a_key_reaches_only_its_own_tenant(rpc, tenant, idle):
    event_id = rpc.call("SendEvent", tenant, type="a")["id"]
    for method, fields in [
        ("SendEvent", {"tenant": tenant.slug, "type": "a"}),
        ("ProcessWebhookEvent", {"tenant": tenant.slug, "event_id": event_id}),
        *(("ProcessWebhookEvent", {"event_id": each}) for each in (event_id, str(uuid4()), "x")),
    ]:
        assert refusal(rpc, method, idle, **fields)[0] == StatusCode.NOT_FOUND


def test_scopes_and_suspension_apply_as_over_rest(install, rpc, tenant):
    send, read = (
        tenant.post("api-keys", {"name": scope, "scope": scope}).expect(201)["key"]
        for scope in ("send", "read")
    )
    event_id = rpc.call("SendEvent", tenant, token=send, type="a")["id"]
    denied = StatusCode.PERMISSION_DENIED
    assert refusal(rpc, "SendEvent", tenant, token=read, type="a")[0] == denied
    for key in (send, read):
        assert (
            refusal(rpc, "ProcessWebhookEvent", tenant, token=key, event_id=event_id)[0] == denied
        )
        headers = {"Authorization": f"Bearer {key}"}
        tenant.post(f"events/{event_id}/process", headers=headers).expect(403)
    with suspension(install, tenant):
        code, details = refusal(rpc, "SendEvent", tenant, type="a")
    assert code == denied and "tenant_suspended" in details


@pytest.mark.production
def test_a_call_is_unavailable_while_the_database_is_down(install, postgres, rpc, tenant):
    with postgres.down(install.database):
        assert refusal(rpc, "SendEvent", tenant, type="a")[0] == StatusCode.UNAVAILABLE
    for _ in range(8):
        rpc.call("SendEvent", tenant, type="a")


@pytest.mark.production
def test_a_stop_lets_a_call_in_flight_finish(new_install, postgres):
    install = new_install()
    server, tenant = install.spawn("grpc"), install.create_tenant()

    def refuses_connections():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", install.grpc_port))

    with RpcClient(install) as rpc, ThreadPoolExecutor() as pool:
        with postgres.locking(install.database, "notifications_event") as blocks:
            call = pool.submit(rpc.call, "SendEvent", tenant, type="a")
            wait_until(blocks)
            server.popen.terminate()
            wait_until(refuses_connections)
        assert call.result()["id"]
    assert server.popen.wait(60) == 0
    assert "Traceback" not in server.log()


@pytest.mark.production
def test_calls_that_route_do_not_hold_up_those_that_send(install, postgres, rpc):
    tenant = install.create_tenant()
    tenant.post("rules", {"key": "all", "steps": [{"channel": "webhook"}]}).expect(201)

    with ThreadPoolExecutor(9) as pool:
        with postgres.locking(install.database, "notifications_notification") as blocks:
            event_id = rpc.call("SendEvent", tenant, type="a")["id"]
            wait_until(blocks)
            routing = [
                pool.submit(rpc.call, "ProcessWebhookEvent", tenant, event_id=event_id)
                for _ in range(8)
            ]
            wait_until(lambda: len(blocks()) > 1)
            sent = pool.submit(lambda: [rpc.call("SendEvent", tenant, type="b") for _ in range(5)])
            wait_until(sent.done)
        assert len(sent.result()) == 5
        assert {call.result()["status"] for call in routing} == {"routed"}
