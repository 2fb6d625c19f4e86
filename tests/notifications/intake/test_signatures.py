"""For any body, a valid signature is accepted and an altered one is refused."""

import json
from uuid import uuid4

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from notifications.models import Event
from tests.notifications.intake.test_sources import SECRET, SIGN, hex_hmac
from tests.properties import any_json, seeded

pytestmark = pytest.mark.embedded
every_endpoint = pytest.mark.parametrize("kind", ["ingest", *SIGN])
bodies = st.builds(
    lambda data, escaped, indent, end: (
        json.dumps({"id": "1", "type": "a", "data": data}, ensure_ascii=escaped, indent=indent)
        + end
    ).encode(),
    any_json,
    st.booleans(),
    st.sampled_from([None, 1, "\t"]),
    st.sampled_from(["", "\n", "\r\n "]),
)


class Endpoint:
    """A new source each time, so that no body is mistaken for a redelivery."""

    def __init__(self, tenant, kind):
        self.tenant, self.kind, self.path = tenant, kind, "/webhooks/acme/ingest"
        if kind != "ingest":
            source = {"key": uuid4().hex, "kind": kind, "secret": SECRET}
            self.path += "/" + tenant.post("sources", source).expect(201)["key"]

    def sign(self, body):
        if self.kind == "ingest":
            return {"X-Webhook-Signature": hex_hmac(self.tenant.ingest_secret, body)}
        return SIGN[self.kind](body)

    def post(self, body, headers):
        return self.tenant.anonymous().post(self.path, body=body, headers=headers)


def signature_header(headers):
    return next(name for name in headers if "signature" in name.lower())


def forgeries(headers, draw):
    """The headers with one change to the digest, or to something else that is signed."""
    name = signature_header(headers)
    value = headers[name].removesuffix(",v0=00")
    at = len(value) - draw(st.integers(2, 40))
    yield headers | {name: value[:at] + ("1" if value[at] == "0" else "0") + value[at + 1 :]}
    yield headers | {name: value[:at]}
    yield headers | {name: draw(st.text(st.characters(min_codepoint=32, max_codepoint=255)))}
    if value.startswith("t="):
        yield headers | {name: value.replace("t=", "t=0", 1)}
    for signed in headers.keys() & {"webhook-id", "webhook-timestamp"}:
        yield headers | {signed: "0" + headers[signed]}


@every_endpoint
@settings(seeded, max_examples=15)
@given(body=bodies, data=st.data())
def test_only_the_body_that_was_signed_is_accepted(tenant, kind, body, data):
    endpoint, before = Endpoint(tenant, kind), Event.objects.count()
    headers = endpoint.sign(body)
    changed = bytearray(body)
    changed[data.draw(st.integers(0, len(body) - 1))] ^= data.draw(st.integers(1, 255))

    for other in (bytes(changed), body + b" ", body[:-1]):
        endpoint.post(other, headers).expect(401)
    for forged in forgeries(headers, data.draw):
        endpoint.post(body, forged).expect(401)
    assert Event.objects.count() == before

    event = endpoint.post(body, headers).expect(202)
    assert tenant.get(f"events/{event['id']}").expect(200)["data"] == json.loads(body)


@pytest.mark.parametrize("kind", ["stripe", "standard"])
@settings(seeded, max_examples=15)
@given(age=st.integers(-200, 200) | st.integers(400, 10**9) | st.integers(-(10**9), -400))
def test_a_valid_signature_is_accepted_only_near_its_timestamp(tenant, kind, age):
    body = b'{"id": "1", "type": "a"}'

    reply = Endpoint(tenant, kind).post(body, SIGN[kind](body, age=age))

    expected = (202, None) if abs(age) < 300 else (401, "stale_signature")
    assert (reply.status, reply.json().get("code")) == expected
