import re
import secrets

from tests.harness import Client, wait_until

PASSWORD = "correct horse battery"


def token_of(tenant, id="ada"):
    assert tenant.request("PUT", f"recipients/{id}", {}).status in (200, 201)
    return tenant.post(f"recipients/{id}/token").expect(200)["token"]


def notify(tenant, subject, to="ada", **content):
    send = {"channel": "in_app", "to": [to], "content": {"subject": subject, **content}}
    tenant.post("send", send).expect(202)


def wait_for_unread(tenant, count, id="ada"):
    path = f"recipients/{id}/inbox/unread-count"
    wait_until(lambda: tenant.get(path).expect(200)["unread_count"] == count)


def invite(install, tenant, email=None, **fields):
    """Add a member who accepts, and return their `id`, `email`, `recipient` and `token`."""

    def invitations():
        return set(re.findall(r"/accounts/invitation/(\S+)", install.logs()))

    earlier = invitations()
    login = {"email": email or f"{secrets.token_hex(4)}@example.com", "password": PASSWORD}
    member = tenant.post("members", {"email": login["email"]} | fields).expect(201)
    (invitation,) = wait_until(lambda: invitations() - earlier)
    auth = Client(install.url, prefix="/api/v1/auth/")
    assert auth.post("register", login | {"invitation": invitation}).status < 300
    return member | {"token": auth.post("login", login).expect(200)["access"]}
