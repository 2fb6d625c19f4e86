import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from notifications.models import Event, Recipient

NEW = {"id": "new", "email": "new@example.com"}


def causes(problem):
    return {error["field"]: error["message"] for error in problem["errors"]}


@pytest.mark.parametrize(
    ("path", "given", "field", "words"),
    [
        ("events", {}, "type", "required"),
        ("events", [], "", "Expected a dictionary"),
        ("events", {"type": "t", "dta": {}}, "dta", "Unknown field"),
        ("events", {"type": "a\0b"}, "type", "Null"),
        ("events", {"type": "t", "data": [1]}, "data", "object"),
        ("events", {"type": "t", "to": [NEW, {"email": "ada@"}]}, "to[1].email", "valid email"),
        ("events", {"type": "t", "to": [{"email": "a@b.co\nBcc: x@y.co"}]}, "to[0].email", "valid"),
        ("events", {"type": "t", "to": [{"mail": "a@b.co"}]}, "to[0].mail", "Unknown field"),
        ("events", {"type": "t", "to": [{"name": "Ada"}]}, "to[0]", "an id, an email or a phone"),
        ("events", {"type": "t", "to": [{"phone": "555 0100"}]}, "to[0].phone", "country code"),
        ("events", {"type": "t", "to": [{"id": "member:1"}]}, "to[0].id", "for members"),
        ("events", {"type": "t", "to": "u1"}, "to", "list"),
        ("events", {"type": "t", "to": ["u"] * 1001}, "to", "1,000"),
        ("events", {"type": "t", "priority": "high"}, "priority", "urgent, normal or bulk"),
        ("events", {"type": "t", "ttl": 0}, "ttl", "greater"),
        ("events", {"type": "t", "send_at": "2030-01-01T09:00:00"}, "send_at", "offset"),
        (
            "events/batch",
            {"events": [{"type": "t", "to": [NEW]}, {}]},
            "events[1].type",
            "required",
        ),
        ("events/batch", {"events": [{"type": "t"}] * 1001}, "events", "1,000"),
        ("send", {"channel": "fax"}, "channel", "valid choice"),
        ("send", {"channel": "email", "to": [NEW]}, "content", "content or a template"),
        ("send", {"channel": "email", "content": {"text": "x"}}, "to", "who"),
        ("send", {"channel": "email", "to": [NEW], "template": "nope"}, "template", "nope"),
        ("send", {"channel": "webhook", "config": "nope"}, "config", "nope"),
        ("send", {"channel": "webhook", "cc": ["a@b.co"]}, "cc", "Only an email"),
        (
            "send",
            {"channel": "email", "attachments": [{"filename": "a", "content": "*"}]},
            "attachments[0].content",
            "base64",
        ),
    ],
)
def test_bad_input_is_named_and_stores_nothing(tenant, path, given, field, words):
    reply = tenant.post(path, given)

    assert words in causes(reply.expect(400))[field]
    assert reply.headers["Content-Type"] == "application/problem+json"
    assert not Event.objects.exists() and not Recipient.objects.exists()


@pytest.mark.parametrize(
    ("body", "status", "code"),
    [
        (b'{"type": "t",}', 400, "invalid_json"),
        (b"", 400, "invalid_json"),
        (b'{"type": "t", "data": {"n": NaN}}', 400, "invalid_json"),
        (b'{"type": "t", "data": {"n": "\\ud800"}}', 400, "invalid_json"),
        (b'{"type": "caf\xe9"}', 400, "invalid_json"),
        (b'{"type": "t", "data": {"n": ' + b"9" * 5000 + b"}}", 400, "invalid_json"),
        (b'{"type": "t", "data": {"n": ' + b"[" * 63 + b"]" * 63 + b"}}", 400, "too_deep"),
        (b"[" * 100_000, 400, "too_deep"),
        (b'{"type": "t", "data": {"n": "' + b"x" * 5 * 2**20 + b'"}}', 413, "too_large"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_bad_body_is_refused_at_both_endpoints(tenant, body, status, code):
    assert tenant.post("events", body=body).expect(status)["code"] == code
    assert tenant.ingest(body, "t").expect(status)["code"] == code
    assert not Event.objects.exists()


def test_json_just_within_the_limits_is_accepted(tenant):
    deep = b'{"type": "t", "data": {"n": ' + b"[" * 62 + b"]" * 62 + b', "m": [[]]}}'
    tenant.post("events", body=deep).expect(202)
    tenant.event(data={"n": "x" * (5 * 2**20 - 10)})


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_json_as_windows_saves_it_is_read_alike(tenant, encoding):
    body = '{"type": "t",\r\n "data": {"name": "Zoë"}}'.encode(encoding)
    form = {"Content-Type": "application/x-www-form-urlencoded"}

    event = tenant.post("events", body=body, headers=form).expect(202)["id"]

    assert tenant.get(f"events/{event}").json()["data"] == {"name": "Zoë"}


def test_the_ingest_keeps_the_raw_body(tenant):
    body = b'[ {"b": 1.50,\n "a": null} ]'

    event = tenant.ingest(body, "push", "github").expect(202)["id"]

    tenant.event()
    assert body in tenant.get(f"events/{event}").body
    listed = [(e["id"], e["type"], e["source"]) for e in tenant.list("/webhooks/acme/events")]
    assert listed == [(event, "push", "github")]


@pytest.mark.parametrize("signature", [None, "", "00" * 32, "é"])
def test_the_ingest_refuses_a_bad_signature(tenant, signature):
    headers = {} if signature is None else {"X-Webhook-Signature": signature}

    reply = tenant.anonymous().post("/webhooks/acme/ingest", body=b"{}", headers=headers)

    assert reply.expect(401)["code"] == "bad_signature"
    assert not Event.objects.exists()


def test_an_ingest_secret_replaced_with_no_overlap_ends_at_once(tenant):
    tenant.ingest(b"{}", "t").expect(202)
    new = tenant.post("ingest-secret", {"overlap": 0}).expect(200)["ingest_secret"]

    tenant.ingest(b"{}", "t").expect(401)
    tenant.ingest_secret = new
    tenant.ingest(b"{}", "t").expect(202)


def test_ten_requests_at_once_with_one_key_make_one_delivery(tenant, receiver):
    tenant.webhook(receiver)
    tenant.rule("webhook")

    def post(_):
        try:
            return tenant.post("events", {"type": "t"}, headers={"Idempotency-Key": "k"})
        finally:
            connection.close()

    with ThreadPoolExecutor(10) as threads:
        answers = {reply.expect(202)["id"] for reply in threads.map(post, range(10))}

    assert answers == {event["id"] for event in tenant.list("events")}
    assert len(answers) == len(tenant.settle()) == len(receiver.requests) == 1


def test_a_key_is_tied_to_its_request_and_its_tenant(tenant, new_tenant):
    key = {"Idempotency-Key": "k"}
    batch = {"events": [{"type": "a"}, {"type": "b"}]}
    first = tenant.post("events/batch", batch, headers=key).expect(202)

    assert tenant.post("events/batch", batch, headers=key).expect(202) == first
    other = tenant.post("events", {"type": "t", "to": [NEW]}, headers=key)
    assert other.expect(422)["code"] == "idempotency_key_reused"
    assert new_tenant().post("events/batch", batch, headers=key).expect(202) != first
    assert len(tenant.list("events")) == 2 and not Recipient.objects.exists()


def test_a_repeat_gets_its_first_response_although_the_template_is_gone(tenant):
    tenant.template("once", text="x")
    send = {"channel": "email", "to": [NEW], "template": "once"}
    first = tenant.post("send", send, headers={"Idempotency-Key": "k"}).expect(202)
    tenant.post(f"events/{first['id']}/process").expect(200)
    tenant.delete("templates/once").expect(204)

    assert tenant.post("send", send, headers={"Idempotency-Key": "k"}).expect(202) == first


def test_lists_page_newest_first_and_refuse_a_typo(tenant):
    ids = tenant.events(5)

    first = tenant.get("events?limit=3").expect(200)
    second = tenant.get(first["next"].removeprefix("http://testserver")).expect(200)

    assert [event["id"] for event in first["results"] + second["results"]] == ids[::-1]
    assert second["next"] is None
    for query in ("limit=501", "cursor=x", "stauts=routed", "status=nope", "type=%00"):
        assert query.split("=")[0] in causes(tenant.get(f"events?{query}").expect(400))


@pytest.mark.parametrize(
    "path", ["events/nope", "events/", "nope", "rules/%00", "members/" + "9" * 30]
)
def test_what_does_not_exist_is_a_problem_document(tenant, path):
    reply = tenant.get(f"/api/v1/tenants/acme/{path}")

    assert (reply.status, json.loads(reply.body)["code"]) == (404, "not_found")


def test_null_is_the_same_as_leaving_an_optional_field_out(tenant):
    nulls = dict.fromkeys(("source", "data", "exclude", "sensitive", "category", "cc", "template"))
    tenant.config("email", retry=None, max_in_flight=None)
    tenant.send("email", [NEW], content={"text": "x", "html": None})
    tenant.post(
        "send", {"channel": "email", "to": [NEW], "content": {"text": "x"}, **nulls}
    ).expect(202)
    tenant.rule({"channel": "email", "delay": None}, key="r", condition="data.x", category=None)

    assert tenant.patch("rules/r", {"condition": None}).expect(200)["condition"] == ""
    assert [row["status"] for row in tenant.settle()] == ["sent", "sent"]


def test_an_option_that_a_route_lacks_is_refused_and_not_ignored(tenant):
    tenant.config("email", key="mail")
    event = tenant.event()

    tenant.post(f"events/{event}/cancel", {"dry_run": True}).expect(400)
    tenant.post(f"events/{event}/cancel?dry_run=true").expect(400)
    tenant.patch("channel-configs/mail", {"paused": True}).expect(400)

    assert tenant.get(f"events/{event}").json()["status"] == "received"
