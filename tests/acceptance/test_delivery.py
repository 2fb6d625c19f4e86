import base64
import json

from standardwebhooks import Webhook

from tests.acceptance.steps import add_config, forward_to, post_numbers, wait_until_sent
from tests.fakes.http import Receiver
from tests.fakes.smtp import MailServer

SECRET = "whsec_" + base64.b64encode(b"a secret of thirty-two bytes....").decode()
PUSH = {
    "ref": "refs/heads/main",
    "repository": {"id": 1296269, "full_name": "acme/shop"},
    "pusher": {"name": "Zoë", "email": "zoe@example.com"},
    "commits": [
        {"id": "6113728f", "message": "Fix <b> & friends"},
        {"id": "0d1a26e6", "message": "Bump the version"},
    ],
}
TEMPLATE = {
    "subject": "{{ data.pusher.name }} pushed to {{ data.repository.full_name }}",
    "text": "{% for commit in data.commits %}* {{ commit.message }}\n{% endfor %}",
    "html": "<ul>{% for commit in data.commits %}<li>{{ commit.message }}</li>{% endfor %}</ul>",
}
RULE = {
    "key": "push",
    "event_type": "push",
    "source": "github",
    "to": [{"email": "{{ data.pusher.email }}"}],
    "steps": [{"channel": "email", "template": "push"}, {"channel": "webhook"}],
}


def test_a_signed_push_becomes_an_email_and_a_signed_webhook(tenant):
    with MailServer() as server, Receiver() as receiver:
        add_config(tenant, "email", "smtp", server.settings())
        add_config(tenant, "webhook", "webhook", {"url": receiver.url, "secret": SECRET})
        tenant.post("templates", {"key": "push", "content": {"en": TEMPLATE}}).expect(201)
        tenant.post("rules", RULE).expect(201)

        tenant.ingest(json.dumps(PUSH).encode(), "push", "github").expect(202)
        ids = {each["channel"]: each["id"] for each in wait_until_sent(tenant, 2)}

    (mail,) = server.messages
    assert mail.recipients == ["zoe@example.com"]
    assert mail.subject == "Zoë pushed to acme/shop"
    assert "* Fix <b> & friends\n* Bump the version" in mail.text
    assert "<li>Fix &lt;b&gt; &amp; friends</li>" in mail.html
    assert mail.parsed["From"] == "Acme <hello@acme.example>"
    assert mail.parsed["Date"].datetime
    assert ids["email"] in mail.parsed["Message-ID"]
    assert [part.defects for part in mail.parsed.walk() if part.defects] == []

    (request,) = receiver.requests
    body = Webhook(SECRET).verify(request.body, dict(request.headers))
    assert (body["type"], body["source"], body["data"]) == ("push", "github", PUSH)
    assert request.headers["webhook-id"] == ids["webhook"]


def test_a_receiver_that_answers_503_twice_gets_its_message_after_growing_waits(install):
    with Receiver() as receiver:
        receiver.script(503, 503)
        # Far enough apart that neither jitter nor a busy machine can swap them.
        tenant = forward_to(receiver, install, retry={"initial_delay": 0.5, "multiplier": 8})
        post_numbers(tenant, [1])
        (delivery,) = wait_until_sent(tenant, 1)

    first, second, third = receiver.requests
    assert 0.2 < second.arrived_at - first.arrived_at < third.arrived_at - second.arrived_at
    assert third.arrived_at - second.arrived_at > 1.9
    assert first.body == second.body == third.body
    assert len(tenant.get(f"deliveries/{delivery['id']}").expect(200)["attempts"]) == 3
