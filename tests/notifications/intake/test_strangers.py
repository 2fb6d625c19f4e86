"""One tenant's ingest secret opens no entrance of another."""

import hmac

from notifications.intake.broker.letters import Letter, store

BODY = b'{"type": "t"}'


def test_a_webhook_signed_by_another_tenant_is_refused(tenant, new_tenant):
    stranger = new_tenant()
    stranger.ingest(BODY, "t").expect(202)
    stranger.slug = tenant.slug

    stranger.ingest(BODY, "t").expect(401)
    assert tenant.list("events") == []


def test_a_queued_event_signed_by_another_tenant_is_refused(tenant, new_tenant):
    stranger = new_tenant()
    signature = hmac.digest(stranger.ingest_secret.encode(), BODY, "sha256").hex()
    own, forged = (Letter(b"1", each.slug, signature, BODY) for each in (stranger, tenant))

    store([own, forged])

    assert (own.refusal, forged.refusal[0]) == (None, "bad_signature")
    assert (len(stranger.list("events")), tenant.list("events")) == (1, [])
