import json

import pytest

from notifications.recipients.redaction import redact_text
from tests.harness import TenantClient, wait_until
from tests.upgrades import releases, stored
from tests.upgrades.support import KEYS, SITE


def opt_out_of(category):
    return json.dumps({"categories": {category: {"email": False}}})


@pytest.mark.slow
def test_old_opt_outs_hold_for_the_person_and_old_links_for_their_recipient(new_install, vendors):
    install = new_install(env=KEYS | SITE, migrated=False)
    notes = releases.restore("0.2.0", install, vendors)
    opt_out = f"""UPDATE notifications_recipient SET preferences = '{opt_out_of("news")}'
        WHERE key = 'buyer' RETURNING tenant_id, email"""
    ((tenant_id, email),) = stored.query(install, opt_out)
    unsubscribe = f"""INSERT INTO notifications_preferences (tenant_id, address, preferences)
        VALUES ({tenant_id}, '{email}', '{opt_out_of("offers")}') RETURNING 1"""
    stored.query(install, unsubscribe)
    if install.postgres:
        install.manage("release", check=True)
    install.start()
    shop, link = TenantClient(install.url, **notes["tenants"]["shop"]), notes["unsubscribe_path"]

    for to, category in (({"email": email.upper()}, "news"), ("buyer", "offers")):
        send = {"channel": "email", "to": [to], "content": {"subject": "Hi", "text": "Hi"}}
        event = shop.post("send", send | {"category": category}).expect(202)["id"]
        wait_until(lambda event=event: shop.list(f"deliveries?event={event}&reason=opted_out"))

    assert redact_text(link) == "/preferences/hidden"
    assert install.client.get(link).status == 200
    shop.post("recipients/leaver/erase").expect(200)
    shop.request("PUT", "recipients/leaver", {"email": "new@example.com"}).expect(201)
    assert install.client.get(link).status == 404
