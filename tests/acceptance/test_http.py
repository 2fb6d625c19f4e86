import json
import socket

import pytest

LIMIT = 25 * 1024 * 1024


@pytest.mark.parametrize("path", ["/healthz", "/readyz"])
def test_probes_answer_under_any_host(install, path):
    reply = install.client.get(path, headers={"Host": "10.1.2.3:8000"})
    assert reply.expect(200)["status"] == "ok"


def test_pages_refuse_an_unknown_host(install):
    assert install.client.get("/admin/login/", headers={"Host": "other.example"}).status == 400


def test_a_chunked_body_is_read_whole(tenant):
    body = json.dumps({"type": "chunked", "data": {"text": "x" * 2_000_000}}).encode()
    chunks = (body[start : start + 50_000] for start in range(0, len(body), 50_000))
    event = tenant.post("events", body=chunks).expect(202)
    assert len(tenant.get(f"events/{event['id']}").expect(200)["data"]["text"]) == 2_000_000


@pytest.mark.parametrize("chunked", [False, True])
def test_an_oversized_body_gets_its_413(tenant, chunked):
    body = b" " * 2 * LIMIT
    reply = tenant.post(
        "events/batch", body=iter([body]) if chunked else body, headers={"Connection": "close"}
    )
    assert reply.expect(413)["code"] == "too_large"
    assert f"{LIMIT:,}" in reply.json()["detail"]
    assert reply.headers["Content-Type"] == "application/problem+json"


def test_an_oversized_expect_100_request_is_refused_before_the_body_is_sent(tenant):
    headers = {"Expect": "100-continue", "Content-Length": str(LIMIT + 1)}
    assert tenant.post("events/batch", headers=headers).status == 413


def test_stalled_uploads_do_not_block_other_requests(install, tenant):
    stalled = [socket.create_connection(("127.0.0.1", install.port)) for _ in range(50)]
    head = (
        f"POST {tenant.prefix}events HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: 100\r\n"
        f"Authorization: Bearer {tenant.api_key}\r\n\r\n"
    )
    for connection in stalled:
        connection.sendall(head.encode() + b'{"type": "cut.short"}')
    tenant.post("events", {"type": "whole"}).expect(202)
    for connection in stalled:
        connection.close()
    assert [event["type"] for event in tenant.list("events")] == ["whole"]


def test_query_strings_stay_out_of_the_log(install):
    assert install.client.get("/admin/login/?token=s3cret-in-query").status == 200
    assert install.client.get("/api/v1/nothing?token=s3cret-in-query").status == 404
    assert "s3cret-in-query" not in install.logs()
