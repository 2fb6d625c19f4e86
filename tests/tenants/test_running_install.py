"""On a running install, where /api/v1/ skips Django's middleware."""

import re

from tests.harness import Client, wait_until
from tests.tenants.helpers import PASSWORD

SHOP = "https://shop.example.com"


def test_a_member_registers_from_the_logged_mail_and_calls_from_a_listed_site(install):
    tenant = install.create_tenant()
    tenant.request("PATCH", tenant.prefix.rstrip("/"), {"allowed_origins": [SHOP]}).expect(200)
    email = f"{tenant.slug}@example.com"
    made = tenant.post("members", {"email": email}).expect(201)
    in_mail = rf"(?s)To: {email}.*?/accounts/invitation/([\w-]+)"
    invitation = wait_until(lambda: re.search(in_mail, install.logs()))[1]

    nobody = Client(tenant.url, None, tenant.prefix)
    form = {"email": email, "password": PASSWORD, "invitation": invitation}
    access = nobody.post("/api/v1/auth/register", form).expect(201)["access"]

    devices, headers = f"recipients/{made['recipient']}/devices", {"Origin": SHOP}
    replies = [
        nobody.request(
            "OPTIONS", devices, headers=headers | {"Access-Control-Request-Method": "POST"}
        ),
        Client(tenant.url, access, tenant.prefix).post(devices, {"token": "t"}, headers=headers),
        nobody.get(devices, headers=headers),
    ]
    assert [(r.status, r.headers["Access-Control-Allow-Origin"]) for r in replies] == [
        (204, SHOP),
        (201, SHOP),
        (401, SHOP),
    ]
