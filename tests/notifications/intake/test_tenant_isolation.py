"""One tenant's ingest secret is not valid for another tenant."""

import hmac

from notifications.intake.rabbitmq.messages import BrokerMessage, store_all

BODY = b'{"type": "t"}'


def test_a_webhook_signed_by_another_tenant_is_refused(tenant, new_tenant):
    other = new_tenant()
    other.ingest(BODY, "t").expect(202)
    other.slug = tenant.slug

    other.ingest(BODY, "t").expect(401)
    assert tenant.list("events") == []


def test_a_queued_event_signed_by_another_tenant_is_refused(tenant, new_tenant):
    other = new_tenant()
    signature = hmac.digest(other.ingest_secret.encode(), BODY, "sha256").hex()
    own, forged = (BrokerMessage(b"1", each.slug, signature, BODY) for each in (other, tenant))

    store_all([own, forged])

    assert (own.error, forged.error[0]) == (None, "bad_signature")
    assert (len(other.list("events")), tenant.list("events")) == (1, [])
