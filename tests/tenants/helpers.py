"""People who call the API in pytest's own process: members, and recipients with a token."""

import re
import secrets
from urllib.parse import urlsplit

from django.core import mail

from tests.fixtures import Api
from tests.harness import wait_until

PASSWORD = "correct horse battery"


def auth(action, **body):
    return Api().post(f"/api/v1/auth/{action}", body)


def mailed_path(email, kind="invitation"):
    """The path of the newest invitation or reset link that was mailed to this address."""

    def links():
        texts = [message.body for message in mail.outbox if message.to == [email]]
        return re.findall(rf"http\S+/accounts/{kind}/\S+", "\n".join(texts))

    return urlsplit(wait_until(links)[-1]).path


def mailed_token(email, kind="invitation"):
    return mailed_path(email, kind).rpartition("/")[2]


def member(tenant, role="viewer", email=None, name=""):
    """Invite, register and log in. The client has `email`, `refresh`, `id` and `recipient`."""
    email = email or f"{role}-{secrets.token_hex(3)}@example.com"
    made = tenant.post("members", {"email": email, "role": role}).expect(201)
    login = {"email": email, "password": PASSWORD}
    auth("register", **login, name=name, invitation=mailed_token(email)).expect(201)
    tokens = auth("login", **login).expect(200)
    client = Api(tokens["access"], tenant.prefix)
    client.email, client.refresh = email, tokens["refresh"]
    client.id, client.recipient = made["id"], made["recipient"]
    return client


def recipient(tenant, id):
    """Store a recipient, and return a client that holds their token."""
    assert tenant.put(f"recipients/{id}", {}).status in (200, 201)
    return Api(tenant.post(f"recipients/{id}/token").expect(200)["token"], tenant.prefix)
