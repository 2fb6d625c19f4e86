import json
import re

from tests.acceptance.steps import add_config, wait_until_sent
from tests.fakes.smtp import MailServer
from tests.harness import Client, wait_until
from tests.harness.rpc import RpcClient
from tests.harness.stomp import Stomp

LOGIN = {"email": "ada@example.com", "password": "correct horse battery"}
WORDS = {"subject": "Order {{ data.order }} has shipped", "text": "Hello {{ recipient.name }}"}
SUBJECT = "Order ORD-1042 has shipped"


def joined(tenant, mail_server, role="editor"):
    """Invite Ada, and register her from the mail that she gets."""
    tenant.post("members", {"email": LOGIN["email"], "role": role}).expect(201)
    (mail,) = wait_until(
        lambda: [mail for mail in mail_server.messages if mail.recipients == [LOGIN["email"]]]
    )
    invitation = re.search(r"/accounts/invitation/([\w-]+)", mail.text)[1]
    form = LOGIN | {"name": "Ada", "invitation": invitation}
    tenant.anonymous().post("/api/v1/auth/register", form).expect(201)
    tokens = tenant.anonymous().post("/api/v1/auth/login", LOGIN).expect(200)
    return Client(tenant.url, tokens["access"], tenant.prefix)


def test_a_signed_webhook_reaches_a_member_s_socket_and_mail_then_search_and_grpc(new_install):
    with MailServer() as platform_mail, MailServer() as tenant_mail:
        install = new_install(env={"EMAIL_URL": f"smtp://127.0.0.1:{platform_mail.port}"})
        tenant = install.start(grpc=True).create_tenant()
        ada = joined(tenant, platform_mail)
        add_config(ada, "email", "smtp", tenant_mail.settings())
        ada.post("templates", {"key": "shipped", "content": {"en": WORDS}}).expect(201)
        steps = [{"channel": channel, "template": "shipped"} for channel in ("in_app", "email")]
        ada.post("rules", {"key": "shipped", "event_type": "order.*", "steps": steps}).expect(201)

        with Stomp(install.url) as socket:
            socket.connect(ada.token).subscribe(receipt="ready").expect("RECEIPT")
            body = json.dumps({"order": "ORD-1042"}).encode()
            event_id = tenant.ingest(body, "order.shipped", "shop").expect(202)["id"]
            assert socket.message()["subject"] == SUBJECT
        deliveries = wait_until_sent(tenant, 2)

        search = "notifications/search?q=ORD-1042+shipped"
        (hit,) = wait_until(lambda: ada.list(search))
        assert (hit["id"], hit["event"]) == (deliveries[0]["notification"], event_id)

        with RpcClient(install) as rpc:
            result = rpc.call("ProcessWebhookEvent", tenant, event_id=event_id)
        over_rest = ada.get(f"events/{event_id}").expect(200)

    assert (result["status"], result["rules"]) == ("routed", ["shipped"])
    assert result["decisions"] == over_rest["decisions"]
    assert len(result["deliveries"]) == len(over_rest["deliveries"]) == 2
    for over_grpc, listed in zip(result["deliveries"], over_rest["deliveries"], strict=True):
        assert over_grpc.items() <= listed.items()
    (mail,) = tenant_mail.messages
    assert (mail.recipients, mail.subject) == ([LOGIN["email"]], SUBJECT)
    assert mail.text.splitlines()[0] == "Hello Ada"
