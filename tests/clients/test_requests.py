"""Both clients retry, page and fail in the same way."""

import json
import re
import time
from collections.abc import Iterator
from email.utils import formatdate

import pytest

from tests.fakes.http import HANG, RESET, Answer, Receiver
from tests.harness.packages import run
from tidings_client import Client, TidingsError

ACCEPTED = Answer(202, json={"id": "e1"})
EVENT = {"type": "order.shipped"}


def problem(status, code="unavailable", retry_after="0", **more):
    body = {"code": code, "detail": "It failed.", **more}
    return Answer(status, json=body, headers={"Retry-After": retry_after})


def call_python(options, name, args, fields, key):
    fields = (fields or {}) | ({"idempotency_key": key} if key else {})
    with Client(**options) as client:
        result = getattr(client, name)(*args, **fields)
        return list(result) if isinstance(result, Iterator) else result


def call_typescript(app, options, name, args, fields, key):
    options = options | {"apiKey": options["api_key"], "timeoutMs": options["timeout"] * 1000}
    name = re.sub(r"_(.)", lambda found: found[1].upper(), name)
    args = [*args, *filter(None, [fields, key and {"idempotencyKey": key}])]
    call = json.dumps({"options": options, "name": name, "args": args})
    outcome = json.loads(run("node", "call.js", call, cwd=app))
    if "result" in outcome:
        return outcome["result"]
    thrown = outcome["error"]
    if thrown["name"] == "TypeError":
        raise ValueError(thrown["message"])
    error = TidingsError(
        thrown["detail"], **{k: thrown.get(k) for k in ("code", "status", "errors")}
    )
    error.idempotency_key = thrown.get("idempotencyKey")
    raise error


@pytest.fixture
def server():
    with Receiver(ACCEPTED) as receiver:
        yield receiver


@pytest.fixture(params=["python", pytest.param("typescript", marks=pytest.mark.needs("npm"))])
def call(request, server):
    """Makes a call by its Python name on a new client, and raises what Python's would."""

    def make_call(name, *args, fields=None, key=None, **options):
        defaults = {"url": f"{server.url}/", "tenant": "acme", "api_key": "tk_1", "timeout": 30}
        if request.param == "python":
            return call_python(defaults | options, name, args, fields, key)
        app = request.getfixturevalue("node_app")
        return call_typescript(app, defaults | options, name, args, fields, key)

    return make_call


def failure_of(call, *args, **options):
    with pytest.raises(TidingsError) as raised:
        call(*args, **options)
    return raised.value


def keys_at(server):
    return [request.headers["Idempotency-Key"] for request in server.requests]


def test_each_call_has_one_key_and_one_body_for_all_its_attempts(call, server):
    server.script(problem(429), problem(503), Answer(502, "<html>", {"Retry-After": "0"}))
    assert call("send_event", fields=EVENT) == {"id": "e1"}
    call("send_event", fields=EVENT)
    *attempts, another = keys_at(server)
    assert attempts == [attempts[0]] * 4
    assert another != attempts[0]
    (sent,) = {(each.path, each.headers["Authorization"], each.body) for each in server.requests}
    assert sent == ("/api/v1/tenants/acme/events", "Bearer tk_1", b'{"type":"order.shipped"}')


def test_the_last_failure_carries_the_key_with_which_to_repeat_the_call(call, server):
    server.script(problem(500), problem(503))
    error = failure_of(call, "send", fields={"channel": "sms"}, retries=1)
    assert (error.status, error.code) == (503, "unavailable")
    call("send", fields={"channel": "sms"}, key=error.idempotency_key)
    assert keys_at(server) == [error.idempotency_key] * 3


@pytest.mark.slow
def test_a_lost_connection_is_retried_with_a_growing_wait(call, server):
    server.script(RESET, Answer(500, headers={"Retry-After": "soon"}), RESET)
    call("send_batch", [EVENT])
    first, second, third, fourth = (request.arrived_at for request in server.requests)
    assert second - first >= 0.24
    assert third - second >= 0.49
    assert fourth - third >= 0.99
    assert len(set(keys_at(server))) == 1


@pytest.mark.slow
def test_retry_after_is_obeyed(call, server):
    server.script(problem(429, retry_after="1"))
    call("get_topic", "ops")
    first, second = server.requests
    assert second.arrived_at - first.arrived_at >= 0.99


@pytest.mark.parametrize("as_date", [False, True])
def test_a_long_retry_after_fails_at_once(call, server, as_date):
    wait = formatdate(time.time() + 3600, usegmt=True) if as_date else "3600"
    server.script(problem(429, "throttled", wait))
    assert failure_of(call, "send_event", fields=EVENT).code == "throttled"


@pytest.mark.parametrize(
    ("method", "answer", "code"),
    [("POST", RESET, "connection_failed"), ("PATCH", problem(503), "unavailable")],
)
def test_a_call_that_is_not_safe_to_repeat_is_made_once(call, server, method, answer, code):
    server.script(answer)
    assert failure_of(call, "request", method, "api-keys", {}).code == code
    assert len(server.requests) == 1


def test_a_refusal_is_not_retried_and_carries_the_problem(call, server):
    errors = [{"field": "ttl", "message": "Too small."}]
    server.script(problem(400, "invalid", errors=errors))
    error = failure_of(call, "send_event", fields=EVENT)
    assert (error.status, error.code) == (400, "invalid")
    assert (error.detail, error.errors) == ("It failed.", errors)


def test_an_attempt_times_out(call, server):
    server.script(HANG)
    error = failure_of(call, "send_event", fields=EVENT, timeout=0.05, retries=0)
    assert (error.status, error.code) == (None, "timeout")


@pytest.mark.parametrize(
    "answer", [Answer(200, "<html>"), Answer(301, headers={"Location": "/"}), Answer(404, json=[])]
)
def test_another_server_s_response_is_an_error(call, server, answer):
    server.script(answer)
    error = failure_of(call, "send_event", fields=EVENT)
    assert (error.status, error.code) == (answer.status, "unexpected_response")


def test_paging_keeps_its_filters_and_its_host(call, server):
    with Receiver() as other:
        server.script(
            Answer(json={"results": [1, 2], "next": f"{other.url}/events?cursor=a%2Bb"}),
            Answer(json={"results": [3], "next": None}),
        )
        assert call("list_events", fields={"type": "a&b", "source": None}) == [1, 2, 3]
    assert dict(server.requests[1].query) == {"type": "a&b", "cursor": "a+b"}


@pytest.mark.parametrize("id", ["", None, "..", "u1/devices/d1"])
def test_an_id_that_would_reach_another_route_is_refused(call, id):
    with pytest.raises(ValueError, match="cannot be used as an id"):
        call("delete_recipient", id)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        ({"url": "127.0.0.1"}, "must begin with http"),
        ({"api_key": "tk_secret\n"}, "The API key is empty, or"),
        ({"key": "clé"}, "printable ASCII"),
    ],
)
def test_a_bad_setting_is_named(call, mistake, message):
    with pytest.raises(ValueError, match=message):
        call("send_event", fields=EVENT, **mistake)
