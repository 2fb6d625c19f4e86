"""The SMTP entrance, with real clients."""

import asyncio
import json
import smtplib
import ssl
import subprocess
from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from ipaddress import ip_network
from types import SimpleNamespace

import pytest
from aiosmtpd.smtp import MISSING

from notifications.intake.smtp.handler import Handler
from tests.acceptance.steps import operator_of, suspension
from tests.emails import HTML, IMAGE, INVITATION, PDF, TEXT, check_whole_email, whole_email
from tests.fakes.server import authority
from tests.fakes.smtp import MailServer
from tests.fakes.vendors.aws import Ses
from tests.fakes.vendors.delivered import delivered_by
from tests.fakes.vendors.smtp import SmtpRelay
from tests.harness import Install, wait_until
from tests.harness.packages import node_modules

pytestmark = pytest.mark.slow
SENDER, ADA = "desk@acme.example", "ada@example.com"
EVERYONE = ["cc@example.com", "hidden@example.com", "zoe@example.com"]
NODEMAILER = """
const {options, mail} = JSON.parse(process.argv[1]);
require("nodemailer").createTransport(options).sendMail(mail).then((i) => console.log(i.response));
"""


@pytest.fixture(scope="module")
def install(postgres, tmp_path_factory):
    certificate, folder = authority().issue_cert("127.0.0.1"), tmp_path_factory.mktemp("tls")
    certificate.cert_chain_pems[0].write_to_path(folder / "cert.pem")
    certificate.private_key_pem.write_to_path(folder / "key.pem")
    env = {
        "TIDINGS_SMTP_CERT_FILE": str(folder / "cert.pem"),
        "TIDINGS_SMTP_KEY_FILE": str(folder / "key.pem"),
        "TIDINGS_MAX_REQUEST_BYTES": "100000",
        "TIDINGS_MAX_LISTED_RECIPIENTS": "4",
    }
    with Install(postgres, env=env) as own:
        yield own.start(smtp=True)


def connect(install):
    return smtplib.SMTP("127.0.0.1", install.smtp_port, "client.example", timeout=60)


@contextmanager
def logged_in(install, tenant, key=None):
    with connect(install) as client:
        client.login(tenant.slug, key or tenant.api_key)
        yield client


def add_config(tenant, provider, settings):
    settings = settings | {"from_domains": ["acme.example"]}
    config = {"key": "mail", "channel": "email", "provider": provider, "settings": settings}
    tenant.post("channel-configs", config).expect(201)


def submit(client, content, to=(ADA,)):
    """Returns the reply to the message."""
    assert client.mail(SENDER)[0] == 250
    assert {client.rcpt(address)[0] for address in to} == {250}
    code, text = client.data(content)
    return code, text.decode()


def by_smtplib(install, tenant):
    context = ssl.create_default_context(cadata=authority().cert_pem.bytes().decode())
    with connect(install) as client:
        client.starttls(context=context)
        client.login(tenant.slug, tenant.api_key)
        client.send_message(whole_email(SENDER))


def by_nodemailer(install, tenant):
    def file(name, content, **more):
        encoded = b64encode(content).decode()
        return {"filename": name, "content": encoded, "encoding": "base64", **more}

    options = {
        "host": "127.0.0.1",
        "port": install.smtp_port,
        "requireTLS": True,
        "tls": {"ca": authority().cert_pem.bytes().decode()},
        "auth": {"user": tenant.slug, "pass": tenant.api_key},
    }
    mail = {
        "from": {"name": "Café, Inc.", "address": SENDER},
        "to": "Zoë Doe <zoe@example.com>",
        "cc": "cc@example.com",
        "bcc": "hidden@example.com",
        "replyTo": "Help <help@example.org>",
        "inReplyTo": "<booking-7@shop.example>",
        "subject": "Your visit — 10:00",
        "text": TEXT,
        "html": HTML,
        "icalEvent": {"method": "request", "content": INVITATION},
        "attachments": [file("logo.png", IMAGE, cid="logo@shop"), file("Reçu 7.pdf", PDF)],
    }
    command = ["node", "-e", NODEMAILER, json.dumps({"options": options, "mail": mail})]
    subprocess.run(command, cwd=node_modules().parent, check=True, timeout=60)


@pytest.mark.parametrize("kind", [SmtpRelay, Ses])
@pytest.mark.parametrize(
    "send", [by_smtplib, pytest.param(by_nodemailer, marks=pytest.mark.needs("node", "npm"))]
)
def test_a_whole_email_arrives_intact_once_for_each_recipient(install, tenant, send, kind):
    with kind() as vendor:
        add_config(tenant, vendor.provider, vendor.settings())
        send(install, tenant)
        wait_until(lambda: len(tenant.list("deliveries?status=sent")) == 3)
        copies = delivered_by(vendor)

    assert sorted(copy.recipients for copy in copies) == [[address] for address in EVERYONE]
    assert len(tenant.list("deliveries")) == 3
    for copy in copies:
        check_whole_email(copy, SENDER)
        assert copy.mailboxes("To") == [("Zoë Doe", "zoe@example.com")]
        assert "hidden" not in copy.parsed.as_string()


def test_a_resent_email_gets_the_first_id_and_any_other_gets_its_own(install, tenant):
    def content(body="Hello", boundary="a", header="Message-ID: <1@shop.example>"):
        kind = f"Content-Type: multipart/mixed; boundary={boundary}"
        return f"{header}\n{kind}\n\n--{boundary}\n\n{body}\n--{boundary}--\n"

    with logged_in(install, tenant) as client:
        first, again = submit(client, content()), submit(client, content(boundary="b"))
        others = [
            submit(client, content(), ["bob@example.com"]),
            submit(client, content("Other words")),
            submit(client, content(header="Message-ID: <2@shop.example>")),
            # Nothing tells these from a second alert in the same words.
            *(submit(client, content(header="Subject: Disk full")) for _ in range(2)),
        ]

    assert first == again and first[0] == 250
    ids = [text.split()[-1] for _, text in (first, *others)]
    assert [event["id"] for event in tenant.list("events")] == ids[::-1]


def test_among_concurrent_emails_each_gets_its_own_reply(install, tenant):
    def send(number):
        # Each is sent twice, and every fifth is bad.
        header = "From: nobody" if number % 5 == 0 else "Subject: Hi"
        with logged_in(install, tenant) as client:
            return [submit(client, f"Message-ID: <{number}.{n}@a>\n{header}\n\n") for n in range(5)]

    with ThreadPoolExecutor(20) as threads:
        replies = list(threads.map(send, [*range(10)] * 2))

    assert replies[:10] == replies[10:]
    assert [{code for code, _ in each} for each in replies[:5]] == [{554}, *[{250}] * 4]
    ids = [text.split()[-1] for each in replies[:10] for code, text in each if code == 250]
    assert sorted(ids) == sorted(event["id"] for event in tenant.list("events"))


def test_lone_line_feeds_and_long_lines_from_a_script_arrive(install, tenant):
    body = "one\n.two\n.\n" + "x" * 5000 + "\n"
    with MailServer() as server, logged_in(install, tenant) as client:
        add_config(tenant, "smtp", server.settings())
        client.sendmail(SENDER, ADA, f"Subject: Hi\n\n{body}".encode(), ["AUTH=<>"])
        (mail,) = server.wait_for(1)

    assert mail.text.rstrip("\n") == body.rstrip("\n")


def test_no_mail_without_a_login_that_may_send(install, tenant):
    other = install.create_tenant()
    reader = tenant.post("api-keys", {"name": "r", "scope": "read"}).expect(201)["key"]
    with connect(install) as client:
        client.ehlo()
        assert client.mail(SENDER)[0] == 530
    for key in ("wrong", other.api_key, reader):
        with pytest.raises(smtplib.SMTPAuthenticationError) as refusal, connect(install) as client:
            client.login(tenant.slug, key)
        assert refusal.value.smtp_code == 535
    assert tenant.api_key not in install.logs() and reader not in install.logs()


def test_a_revoked_key_or_a_suspension_stops_an_open_connection(install, tenant):
    key = tenant.post("api-keys", {"name": "mail", "scope": "send"}).expect(201)
    with logged_in(install, tenant, key["key"]) as client:
        with suspension(install, tenant):
            assert submit(client, "Subject: 1\n\n") == (
                550,
                "5.7.1 tenant_suspended: This tenant is suspended.",
            )
        assert submit(client, "Subject: 2\n\n")[0] == 250
        tenant.request("DELETE", f"api-keys/{key['id']}").expect(204)
        assert submit(client, "Subject: 3\n\n")[0] == 550


def test_bad_input_and_the_apis_limits_are_refused_with_the_cause(install, tenant):
    with MailServer() as server, logged_in(install, tenant) as client:
        add_config(tenant, "smtp", server.settings())
        code, text = submit(client, "From: a@élan.example\n\nHi".encode())
        assert code == 554 and "xn--lan-9la.example" in text and "from_domains" in text
        assert submit(client, "Subject: Big\n\n" + "a line\n" * 20_000)[0] == 552
        client.mail(SENDER)
        assert client.rcpt("nobody")[0] == 553
        assert [client.rcpt(f"{n}@example.com")[0] for n in range(5)] == [250] * 4 + [452]
        client.rset()
        assert not tenant.list("events")
        operator = operator_of(install, "/api/v1/tenants/")
        limit = {"rate_limit": {"count": 1, "seconds": 3600}}
        operator.request("PATCH", tenant.slug, limit).expect(200)
        assert [submit(client, "Subject: Hi\n\n")[0] for _ in range(2)] == [250, 451]


@pytest.mark.production
def test_the_client_is_told_to_try_again_while_the_database_is_away(install, tenant):
    with logged_in(install, tenant) as client:
        with install.postgres.down(install.database):
            assert submit(client, "Subject: Hi\n\n")[0] == 451
            with pytest.raises(smtplib.SMTPAuthenticationError) as refusal, connect(install) as new:
                new.login(tenant.slug, tenant.api_key)
            assert refusal.value.smtp_code == 454
        assert submit(client, "Subject: Hi\n\n")[0] == 250
    assert len(tenant.list("events")) == 1


def test_an_email_that_is_being_received_at_a_shutdown_is_stored(new_install):
    install = new_install().start(smtp=True)
    tenant = install.create_tenant()
    process = install.process("smtp" if install.postgres else "up")
    idle, busy = connect(install), connect(install)
    busy.login(tenant.slug, tenant.api_key)
    busy.mail(SENDER)
    busy.rcpt(ADA)
    assert busy.docmd("DATA")[0] == 354

    process.popen.terminate()
    assert idle.sock.recv(1) == b""
    busy.send(b"Subject: Late\r\n\r\nHello\r\n.\r\n")
    code, text = busy.getreply()

    assert (code, process.popen.wait(60)) == (250, 0)
    install.stop()
    install.start()
    tenant.get(f"events/{text.split()[-1].decode()}").expect(200)


@pytest.mark.parametrize(
    ("peer", "has_tls", "allowed"),
    [
        ("192.0.2.7", False, False),
        ("192.0.2.7", True, True),
        ("10.1.2.3", False, True),
        ("::ffff:10.1.2.3", False, True),
        ("::1", False, True),
    ],
)
def test_a_login_needs_tls_except_from_a_trusted_network(settings, peer, has_tls, allowed):
    """The hook is called directly, because a test has only loopback addresses to connect from."""
    settings.TIDINGS_SMTP_TRUSTED_NETWORKS = [ip_network("10.0.0.0/8")]
    session = SimpleNamespace(peer=(peer, 1), ssl={"cipher": "any"} if has_tls else None)

    reply = asyncio.run(Handler(None).handle_AUTH(None, session, None, ["PLAIN"]))

    assert reply is MISSING if allowed else reply.startswith("538 ")
