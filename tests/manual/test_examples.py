"""Every block of every page, run in order. A test supplies what its page assumes."""

import json
import re
import secrets
import shlex
from contextlib import suppress

import amqp
import openpyxl
import pytest
import yaml
from django.core.mail import send_mail
from django.test import override_settings
from playwright.sync_api import expect

from tests.acceptance.live.conftest import page, site  # noqa: F401
from tests.acceptance.steps import add_config, wait_until_sent
from tests.clients.conftest import clients, node_app, run_typescript  # noqa: F401
from tests.fakes.http import Answer, Receiver
from tests.fakes.smtp import MailServer
from tests.fakes.vendors.meta import Meta
from tests.fakes.vendors.t2 import T2
from tests.harness import Client, Redis, wait_until
from tests.harness.environment import ROOT
from tests.harness.packages import borrowing_venv, node_modules
from tests.manual.pages import PAGES
from tests.manual.reader import LOGIN

pytestmark = pytest.mark.needs("bash", "curl", "make", "openssl")
# Its commands stop and replace an install, so it has tests of its own.
FOLLOWED = {"docs/backups.md"}
SHIPPED = {"subject": "Order {{ data.order }} has shipped", "text": "It is on its way."}


def follows(name):
    FOLLOWED.add(name)
    return pytest.mark.parametrize("name", [name])


def add_template(tenant, key, content):
    tenant.post("templates", {"key": key, "content": {"en": content}}).expect(201)


def add_shipping_rule(tenant):
    add_template(tenant, "shipped", SHIPPED)
    steps = [{"channel": "in_app", "template": "shipped"}]
    tenant.post("rules", {"key": "shipped", "event_type": "order.shipped", "steps": steps})
    tenant.request("PUT", "recipients/u1", {}).expect(201)


def ship(tenant, order):
    event = {"type": "order.shipped", "data": {"order": order}, "to": ["u1"]}
    tenant.post("events", event).expect(202)


@pytest.fixture
def mail_server(reader):
    with MailServer(security="starttls", login=("shop", "your password")) as server:
        reader.swaps |= {"smtp.example.com": server.host, "587": str(server.port)}
        yield server


@follows("README.md")
def test_the_readme_ends_in_a_captured_email(newcomer):
    newcomer.follow(2)
    exec(newcomer.take("python"), {})
    demo = Client(newcomer.install.url, newcomer.swaps["tk_…"], "/api/v1/tenants/demo/")
    wait_until(lambda: len(demo.list("deliveries?channel=email&status=sent")) == 2)
    assert {email["config"] for email in demo.list("deliveries?channel=email")} == {"capture-email"}


@follows("docs/first-steps.md")
def test_the_first_steps_end_in_real_mail(reader, mail_server):
    reader.note_demo_key(reader.install.logs())
    reader.finish()
    _, welcome, replayed = mail_server.wait_for(3)
    assert (welcome.subject, welcome.recipients) == ("Welcome, Ada", ["ada@example.com"])
    assert "the pro plan" in welcome.text
    assert "the free plan" in replayed.text


def fill_in(env_file, terminal, **values):
    """Each secret is made by the command in the comment above it."""
    text = env_file.read_text().replace("8000", str(terminal.install.port))
    for command, variable in re.findall(r"(openssl rand \S+ \d+).*\n(\w+)=\n", text):
        values[variable] = terminal.run(command).strip()
    for variable, value in values.items():
        text = re.sub(f"(?m)^{variable}=.*", f"{variable}={value}", text)
    env_file.write_text(text)


def serve_repository(terminal):
    """Commit the working tree to a repository of its own, and return that one's URL."""
    repository = terminal.directory / "tidings.git"
    git = shlex.join(["git", f"--git-dir={repository}", f"--work-tree={ROOT}"])
    terminal.export(GIT_CONFIG_GLOBAL="/dev/null")
    terminal.run(f"git init -q --bare tidings.git && {git} add --all")
    terminal.run(f"{git} -c user.name=t -c user.email=t@example.com commit -qm Snapshot")
    return repository.as_uri()


@pytest.mark.production
@pytest.mark.needs("git")
@follows("docs/running.md")
def test_it_runs_from_a_checkout_from_a_git_url_and_from_the_procfile(newcomer, postgres):
    install, terminal = newcomer.install, newcomer.terminal
    newcomer.follow()
    install.kill()

    newcomer.swaps["https://git.example.com/tidings.git"] = serve_repository(terminal)
    programs = borrowing_venv(terminal.directory / "elsewhere")
    terminal.run(f"PATH={shlex.quote(str(programs))}:$PATH")
    terminal.run('pip() { python -m pip "$@" --no-build-isolation --no-compile; }')
    newcomer.follow()
    install.kill()

    with Redis() as redis:
        newcomer.follow()
        database = postgres.create_database()
        fill_in(terminal.directory / ".env", terminal, DATABASE_URL=database, REDIS_URL=redis.url)
        newcomer.follow(2)
        login = {"email": LOGIN["username"], "password": LOGIN["password"]}
        token = install.client.post("/api/v1/auth/login", login).expect(200)["access"]
        acme = Client(install.url, token, "/api/v1/tenants/acme/")
        add_shipping_rule(acme)
        ship(acme, 1042)
        wait_until_sent(acme, 1)
        install.kill()
    newcomer.finish()


@follows("docs/tenants.md")
def test_a_tenant_is_made_and_limited(reader):
    reader.swaps["acme"] = f"t-{secrets.token_hex(4)}"
    reader.finish()


@follows("docs/access.md")
def test_a_member_accepts_logs_in_and_resets_a_password(reader):
    def mailed(subject):
        link = re.compile(rf"Subject: {subject}.*?http://\S+/([\w-]+)$", re.S | re.M)
        return lambda: wait_until(lambda: link.search(reader.install.logs()))[1]

    reader.values |= {"INVITATION": mailed("You are invited"), "RESET": mailed("Reset your")}
    reader.finish()


@follows("docs/sending.md")
def test_events_and_sends_are_accepted(reader):
    add_shipping_rule(reader.tenant)
    add_config(reader.tenant, "email", "capture", {})
    reader.finish()
    wait_until_sent(reader.tenant, 2)


@follows("docs/email.md")
def test_the_emails_arrive(reader):
    with MailServer() as server:
        add_config(reader.tenant, "email", "smtp", server.settings(from_email="a@example.com"))
        reader.finish()
        whole, reply = sorted(server.wait_for(2), key=lambda mail: mail.subject)
    assert (whole.text, reply.sender) == ("Hello\n", "support@example.com")


@follows("docs/smtp.md")
def test_the_script_s_mail_is_stored(newcomer):
    tenant = newcomer.install.start(smtp=True).create_tenant("acme")
    script = newcomer.take("python").replace("2525", str(newcomer.install.smtp_port))
    exec(script, {"API_KEY": tenant.api_key})
    assert [event["type"] for event in tenant.list("events")] == ["send"]


@follows("docs/recipes.md")
def test_the_recipes_do_what_they_say(reader):
    with MailServer() as server:
        # With no SMS config, the code falls back to email.
        add_config(reader.tenant, "email", "smtp", server.settings())
        reader.finish()
        code, receipt = sorted(server.wait_for(2), key=lambda mail: mail.subject)
    assert "481516" in code.text
    assert [file.get_content() for file in receipt.parsed.iter_attachments()] == [b"%PDF-1.7\n"]
    assert wait_until(lambda: reader.tenant.list("deliveries?reason=digesting"))


@pytest.mark.needs("npm")
@follows("docs/clients.md")
def test_the_clients_send(reader, node_app, monkeypatch):  # noqa: F811
    tenant = reader.tenant
    monkeypatch.setenv("API_KEY", tenant.api_key)
    add_config(tenant, "email", "capture", {})
    exec(reader.take("python"), {})
    (node_app / "example.ts").write_text(reader.take("ts"))
    run_typescript(node_app, "example", {})
    exec(reader.take("python"), defined := {})
    with override_settings(**{name: defined[name] for name in defined if name.isupper()}):
        send_mail("Hello", "From Django", None, ["ada@example.com"])
    exec(reader.take("python"), {})
    assert [event["type"] for event in tenant.list("events")] == ["send", *["order.shipped"] * 2]


@follows("docs/deliveries.md")
def test_a_failed_delivery_is_found_and_replayed(reader):
    to = [{"id": "u1", "phone": "+14155552671"}]
    reader.tenant.post("send", {"channel": "sms", "to": to, "content": {"text": "Hi"}}).expect(202)
    reader.follow()
    add_config(reader.tenant, "sms", "capture", {})
    reader.finish()
    wait_until_sent(reader.tenant, 1)


@follows("docs/search.md")
def test_a_notification_is_found(reader):
    add_shipping_rule(reader.tenant)
    ship(reader.tenant, 1041)
    ship(reader.tenant, 1042)
    reader.finish()


@follows("docs/uploads.md")
def test_a_spreadsheet_is_checked_and_sent(reader):
    add_template(reader.tenant, "invoice", {"subject": "You owe {{ data.amount_due }}"})
    add_config(reader.tenant, "email", "capture", {})
    book = openpyxl.Workbook()
    book.active.append(["E-mail", "Amount Due"])
    for address in ("ada@example.com", "bo@example.com", "not an address"):
        book.active.append([address, 20])
    book.save(reader.terminal.directory / "invoices.xlsx")
    reader.finish()


@pytest.mark.needs("rabbitmq-server")
@follows("docs/broker.md")
def test_the_producer_s_event_is_stored(newcomer, rabbit):
    def is_consumed():
        with suppress(amqp.NotFound):
            return rabbit.consumers("tidings.events")

    newcomer.install.env["TIDINGS_INTAKE_URL"] = rabbit.url
    tenant = newcomer.install.start().create_tenant("acme")
    wait_until(is_consumed)
    given = {"INGEST_SECRET": tenant.ingest_secret, "AMQP_URL": rabbit.url.removesuffix("/")}
    exec(newcomer.take("python"), given)
    (event,) = wait_until(lambda: tenant.list("events"))
    assert event["type"] == "order.shipped"


@follows("docs/rules.md")
def test_the_rules_match_and_make_a_digest(reader):
    tenant = reader.tenant
    add_template(tenant, "shipped", SHIPPED)
    add_template(tenant, "comments", {"subject": "{{ digest.count }} comments"})
    add_config(tenant, "email", "capture", {})
    reader.finish()
    to = [{"id": "u1", "email": "ada@example.com"}]
    events = [{"type": "comment.added", "data": {"post": post}, "to": to} for post in (1, 1, 2)]
    tenant.post("events/batch", {"events": events}).expect(202)
    wait_until(lambda: {event["status"] for event in tenant.list("events")} == {"routed"})
    digests = tenant.list("deliveries")
    assert [digest["reason"] for digest in digests] == ["digesting"] * 2


@follows("docs/templates.md")
def test_the_template_renders_and_the_layout_wraps_it(reader):
    tenant = reader.tenant
    reader.follow(2)
    add_template(tenant, "own", {"html": reader.take("liquid")})
    reader.finish()
    sample = {"data": {"order": 7, "url": "https://example.com"}, "layout": "own"}
    tenant.request("PATCH", "templates/shipped", {"layout": "own"}).expect(200)
    html = tenant.post("templates/shipped/render", sample).expect(200)["html"]
    assert re.search(r"<a [^>]*color: ?#0a7d55[^>]*>Track it</a>(?s:.*)Acme Ltd", html)


@follows("docs/liquid.md")
def test_the_liquid_renders(reader):
    draft = {
        "channel": "sms",
        "content": {"en": {"text": reader.take("liquid")}},
        "data": {"order": {"id": 7}, "ships_at": "2026-03-01", "total": 150},
    }
    text = reader.tenant.post("templates/draft/render", draft).expect(200)["text"]
    assert text.strip() == "Order 7 ships on March 1, 2026.\nYou paid €150.00."


@follows("docs/whatsapp.md")
def test_a_whatsapp_template_is_approved_and_sent(reader):
    with Meta() as meta, T2() as t2:
        reader.swaps["https://cdn.example.com/parcel.png"] = f"{meta.url}/sample.png"
        add_config(reader.tenant, "whatsapp", "meta", meta.settings())
        reader.follow()
        wait_until(lambda: len(meta.templates) == 2)
        meta.decide("approved")
        reader.follow()
        wait_until_sent(reader.tenant, 1)
        add_config(reader.tenant, "whatsapp", "t2", t2.settings(), key="t2")
        reader.finish()
        # Otherwise the shared install would keep polling a fake that has stopped.
        reader.tenant.request("DELETE", "channel-configs/whatsapp").expect(204)
    assert '"QK4"' in json.dumps(meta.messages)


@follows("docs/configuration-as-code.md")
def test_the_files_apply(reader):
    tenant, terminal = reader.tenant, reader.terminal
    add_template(tenant, "exported", SHIPPED)
    reader.follow()
    assert "exported" in (terminal.directory / f"{tenant.slug}.yaml").read_text()
    (terminal.directory / "both.yaml").write_text(reader.take("yaml") + reader.take("yaml"))
    terminal.export(TIDINGS_SECRET_SOURCE_GITHUB__SECRET=secrets.token_hex(16))
    terminal.run(f"python manage.py apply_config {tenant.slug} both.yaml")
    assert tenant.get("rules/shipped").expect(200)["to"] == ["{{ data.user }}"]
    assert tenant.get("sources/github").expect(200)["kind"] == "github"


@follows("docs/providers.md")
def test_a_config_is_made_and_tested(reader, mail_server):
    reader.finish()
    assert [mail.recipients for mail in mail_server.messages] == [["you@example.com"]]


def send_sms(tenant, phone):
    send = {"channel": "sms", "to": [{"phone": phone}], "content": {"text": "Hi & bye"}}
    tenant.post("send", send).expect(202)
    (delivery,) = wait_until_sent(tenant, 1)
    return delivery


@follows("docs/providers/http.md")
def test_the_gateway_gets_its_form(reader):
    with Receiver(Answer(json={"status": 0, "id": "a1"})) as gateway:
        reader.swaps["https://sms.example.com"] = gateway.url
        reader.finish()
        assert send_sms(reader.tenant, "+14155552671")["provider_id"] == "a1"
    form = {"key": "your key", "from": "Shop", "to": "+14155552671", "text": "Hi & bye"}
    assert [(each.path, each.form()) for each in gateway.requests] == [("/v1/send", form)]


@follows("docs/providers/custom.md")
def test_a_custom_provider_sends(newcomer, tmp_path):
    install = newcomer.install
    variable, _, value = newcomer.take("sh").strip().partition("=")
    (tmp_path / "acme_sms.py").write_text(newcomer.take("python"))
    install.env |= {variable: value, "PYTHONPATH": f"{install.env['PYTHONPATH']}:{tmp_path}"}
    tenant = install.start().create_tenant()
    with Receiver(Answer(json={"id": "a1"})) as acme:
        add_config(tenant, "sms", "acme", {"api_key": "acme-key-42", "base_url": acme.url})
        assert send_sms(tenant, "+447400123456")["provider_id"] == "a1"


@follows("docs/providers/webhook.md")
def test_a_webhook_has_the_body_shown_and_verifies(reader):
    tenant, shown = reader.tenant, json.loads(reader.take("json"))
    with Receiver() as receiver:
        config = add_config(tenant, "webhook", "webhook", {"url": receiver.url})
        tenant.post("rules", {"key": "all", "steps": [{"channel": "webhook"}]}).expect(201)
        event = {name: shown[name] for name in ("type", "source", "data")}
        event |= tenant.post("events", event).expect(202)
        (sent,) = receiver.wait_for(1)
    given = {"secret": config["settings"]["secret"], "raw_body": sent.body, "headers": sent.headers}
    exec(reader.take("python"), given)
    assert list(given["event"]) == list(shown)
    assert given["event"].items() >= event.items()


@pytest.mark.needs("chromium", "npm")
@follows("docs/inbox.md")
def test_the_widget_the_api_and_the_socket_show_an_arrival(reader, page, site):  # noqa: F811
    tenant, url = reader.tenant, reader.install.url
    add_shipping_rule(tenant)
    tenant.request("PATCH", tenant.prefix[:-1], {"allowed_origins": [site.url]}).expect(200)
    reader.swaps |= {
        "https://tidings.example.com": url,
        "wss://tidings.example.com": f"ws{url[4:]}",
    }
    page.route(lambda asked: "//127.0.0.1:" not in asked, lambda route: route.abort())
    html = reader.take("html")
    site.pages["/"] = lambda: html
    site.pages["/inbox-token"] = lambda: tenant.post("recipients/u1/token").body.decode()
    page.goto(site.url)
    ship(tenant, 1042)
    expect(page.locator(".badge")).to_have_text("1")

    reader.follow()
    expect(page.locator(".badge")).to_be_hidden()

    page.add_script_tag(path=node_modules() / "@stomp/stompjs/bundles/stomp.umd.min.js")
    page.add_script_tag(
        content=f"const freshToken = () => {reader.values['TOKEN']!r};"
        "const show = (item) => { document.title = item.subject };"
    )
    page.add_script_tag(content=reader.take("js"))
    page.wait_for_function("client.connected")
    ship(tenant, 1043)
    expect(page).to_have_title("Order 1043 has shipped")


@follows("docs/monitoring.md")
def test_the_prometheus_scrape_config_works(reader):
    config = yaml.safe_load(reader.take("yaml"))
    (job,) = config["scrape_configs"]
    assert [(ROOT / "docs" / name).exists() for name in config["rule_files"]] == [True]
    token = reader.install.env["TIDINGS_METRICS_TOKEN"]
    header = {"Authorization": f"{job['authorization'].get('type', 'Bearer')} {token}"}
    reply = reader.install.client.get(job.get("metrics_path", "/metrics"), headers=header)
    assert (reply.status, b"\ntidings_workers " in reply.body) == (200, True)


@follows("docs/architecture.md")
def test_the_diagram_names_files_that_exist(name):
    (diagram,) = PAGES[name].blocks
    paths = re.findall(r"[\w/]+\.py", diagram.text)
    assert "intake/accept.py" in paths
    for path in paths:
        assert (ROOT / path).exists() or (ROOT / "notifications" / path).exists(), path


@pytest.mark.embedded
@follows("docs/contributing.md")
def test_the_example_test_passes(reader, new_install):
    reader.follow()
    exec(reader.take("python"), defined := {})
    (example,) = (value for name, value in defined.items() if name.startswith("test_"))
    example(new_install)


@pytest.mark.parametrize("name", [n for n in PAGES if PAGES[n].blocks and n not in FOLLOWED])
def test_a_page_that_needs_only_a_tenant_runs_as_written(reader):
    reader.finish()
