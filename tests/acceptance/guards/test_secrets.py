"""A marked secret goes into every credential field, is used, and is then looked for everywhere.

Only the one response that returns a new secret to its owner is left out of the search.
"""

import hmac
import html
import json
import re
from base64 import b64decode, b64encode
from contextlib import ExitStack, suppress
from urllib.parse import quote, urlencode, urlsplit

import pytest

from notifications.models.sources import SourceKind
from tests.acceptance.guards.collectors import (
    AdminBrowser,
    RecordingClient,
    at_rest,
    read_whole_api,
)
from tests.acceptance.guards.markers import Markers
from tests.acceptance.guards.steps import start_small
from tests.fakes.http import Answer
from tests.fakes.smtp import MailServer
from tests.fakes.vendors import vendors
from tests.harness import Client, Install, wait_until

PLACES = ("database", "logs", "API", "admin", "YAML export", "alert mail")
PLANTED = "a config's key, which is no secret"
OPERATOR = "operator@example.com"


def echo(status, request):
    """An error that repeats the request, in each field and encoding that a vendor might use."""
    parts = [request.path, *request.query.values(), *request.headers.values()]
    with suppress(ValueError):
        parts.append(b64decode(request.headers.get("Authorization", "")[6:]).decode())
    with suppress(ValueError):
        parts += map(str, request.json().values())
    text = " ".join([*parts, *request.form().values()])[:1500]
    echoed = f"{html.escape(text)} {text} {quote(text)}"
    inner = {"code": status, "message": echoed, "status": 6, "error": echoed, "id": text}
    fields = dict.fromkeys(("message", "Message", "error_description"), echoed)
    fields |= {"error": inner, "errors": [inner], "messages": [inner | {"status": 0}]}
    return Answer(status, json=fields, headers={"X-Echo": re.sub("[^ -~]", "", text)})


class Run:
    """Sets up and uses one tenant, with every kind of secret."""

    def __init__(self, install, fakes, mail, markers):
        self.install, self.fakes, self.mail, self.markers = install, fakes, mail, markers
        self.responses, self.admin = [], AdminBrowser(install.url)
        self.tenant = install.create_tenant()
        markers.note("API key", self.tenant.api_key)
        markers.note("ingest secret", self.tenant.ingest_secret)
        self.api = RecordingClient(
            install.url, self.tenant.api_key, self.tenant.prefix, self.responses
        )
        self.keys = {kind: "-".join(kind) for kind in fakes}
        self.keys["email", "smtp"] = markers.new(PLANTED)

    def new_secrets(self, kind):
        marked = self.markers.for_provider(kind, self.fakes[kind].settings())
        if kind == ("email", "smtp"):
            del marked["client_secret"]  # It logs in by password, and may not have both.
        return marked

    def add_configs(self):
        for kind, fake in self.fakes.items():
            for secret in fake.secrets:
                self.markers.note(f"{kind} as its fake has it", secret.removeprefix("whsec_"))
            settings = self.new_secrets(kind) | fake.settings()
            config = {"key": self.keys[kind], "channel": kind[0], "provider": kind[1]}
            config |= {"settings": settings, "retry": {"max_attempts": 1}}
            self.api.post("channel-configs", config).expect(201)

    def send_through_each(self, status):
        """Return the deliveries' statuses."""
        events = []
        for (channel, _), fake in self.fakes.items():
            to = {"id": self.keys[channel, fake.provider]}
            if channel in ("email", "sms", "whatsapp"):
                to["email" if channel == "email" else "phone"] = fake.address
            if channel == "push":
                self.api.request("PUT", f"recipients/{to['id']}", {})
                self.api.post(f"recipients/{to['id']}/devices", {"token": fake.address})
            send = {"channel": channel, "config": to["id"], "to": [to], "content": {"text": "Hi"}}
            events.append(self.api.post("send", send).expect(202)["id"])

        def tried():
            rows = [row for row in self.api.list("deliveries") if row["event"] in events]
            done = [row for row in rows if row["status"] in ("sent", "failed") or row["reason"]]
            return len(done) == len(events) and done

        rows = wait_until(tried, interval=0.2, what=f"the sends that get {status}")
        return {row["status"] for row in rows}

    def send_tests(self):
        """Make a test send through each config. The web process sends these."""
        for kind, fake in self.fakes.items():
            path = f"channel-configs/{self.keys[kind]}/test"
            assert not self.api.post(path, {"to": fake.address}).expect(200)["ok"], kind

    def have_vendors_echo(self, status, *, at_login):
        for fake in self.fakes.values():
            if isinstance(fake.server, MailServer):
                login = "\0".join(["", *fake.server.login])
                echoed = f"{fake.server.login[1]} {b64encode(login.encode()).decode()}"
                fake.server.refuse[fake.address] = f"{451 if status == 500 else 530} {echoed}"
            else:
                fake.server.answer = lambda request, fake=fake: (
                    (not at_login and fake.other(request)) or echo(status, request)
                )

    def replace_secrets(self):
        for kind, fake in self.fakes.items():
            marked = self.new_secrets(kind)
            if isinstance(fake.server, MailServer):
                # Or held deliveries would be retried, and get an echo of the old password.
                fake.server.refuse.clear()
                fake.server.login = fake.server.login[0], marked["password"]
            path = f"channel-configs/{self.keys[kind]}"
            config = self.api.request("PATCH", path, {"settings": marked}).expect(200)
            for secret in filter(lambda value: isinstance(value, str), marked.values()):
                query = urlencode({"hub.mode": "subscribe", "hub.verify_token": secret})
                callback = f"{urlsplit(config['callback_url']).path}?{query}"
                basic = {"Authorization": f"Basic {b64encode(f'a:{secret}'.encode()).decode()}"}
                self.api.post(callback, {}, headers=basic)

    def fill_in_configs_wrongly(self):
        for kind, fake in self.fakes.items():
            marked = self.markers.for_provider(kind, fake.settings())
            config = {"key": "not a key", "channel": kind[0], "provider": kind[1]}
            too_long = {name: f" \0{value}" * 200 for name, value in marked.items()}
            listed = {name: [value] for name, value in marked.items()}
            self.api.post("channel-configs", config | {"settings": marked}).expect(400)
            for wrong in (too_long, listed):
                settings = fake.settings() | wrong
                self.api.post("channel-configs", config | {"key": "k", "settings": settings})
            form = {"key": "not a key"}
            for name, value in marked.items():
                form[f"settings.{name}"] = value if isinstance(value, str) else json.dumps(value)
                if isinstance(value, dict) and "private_key" not in value:
                    ((entry, secret),) = value.items()
                    form |= {f"settings.{name}": 0, f"settings.{name}.0.name": entry}
                    form[f"settings.{name}.0.value"] = secret
            query = urlencode({"tenant": self.tenant.slug, "kind": ":".join(kind)})
            page = self.admin.open(f"/admin/channels_app/channelconfig/add/?{query}", form)
            assert b"Type this again" in page.body, kind

    def use_sources(self):
        for kind in SourceKind.values:
            first, second = (
                f"whsec_{b64encode(self.markers.new(f'{kind} source').encode()).decode()}"
                for _ in range(2)
            )
            source = {"key": kind, "kind": kind, "secret": first}
            self.api.post("sources", source).expect(201)
            self.api.post("sources", source).expect(400)
            self.api.request("PATCH", f"sources/{kind}", {"secret": second}).expect(200)
            signature = hmac.digest(second.encode(), b"{}", "sha256").hex()
            signed = {"X-Hub-Signature-256": f"sha256={signature}", "X-GitHub-Event": "ping"}
            self.api.post(f"/webhooks/{self.tenant.slug}/ingest/{kind}", {}, headers=signed)
            add = f"/admin/notifications/source/add/?tenant={self.tenant.slug}"
            assert b"Type this again" in self.admin.open(add, source).body
        self.tenant.ingest(b"{}", "ingested").expect(202)
        replaced = self.tenant.post("ingest-secret", {}).expect(200)
        self.markers.note("second ingest secret", replaced["ingest_secret"])

    def mailed(self, kind):
        pattern = rf"/accounts/{kind}/([\w-]+)"
        links = wait_until(
            lambda: re.findall(pattern, " ".join(m.text for m in self.mail.messages))
        )
        return self.markers.note(f"{kind} link", links[-1])

    def use_accounts(self):
        new, note, anyone = self.markers.new, self.markers.note, Client(self.install.url)
        login = {"email": "ada@example.com", "password": new("password")}
        self.api.post("members", {"email": login["email"], "role": "owner"}).expect(201)
        invitation = self.mailed("invitation")
        mistyped = {"password": new("mistyped password"), "again": new("mistyped password")}
        link = f"/accounts/invitation/{invitation}"
        assert b"differ" in self.admin.open(link, mistyped).body
        anyone.post("/api/v1/auth/register", login | {"invitation": invitation}).expect(201)
        self.api.post("/api/v1/auth/login", login | {"password": new("wrong password")}).expect(401)
        first = anyone.post("/api/v1/auth/login", login).expect(200)
        second = anyone.post("/api/v1/auth/refresh", {"refresh": first["refresh"]}).expect(200)
        self.api.post("/api/v1/auth/refresh", {"refresh": first["refresh"]}).expect(401)
        own = self.tenant.post("recipients/push-fcm/token").expect(200)
        for token in (*first.values(), *second.values(), own["token"]):
            note("JWT", token.rpartition(".")[2])
            RecordingClient(self.api.url, token, self.api.prefix, self.responses).get(
                f"rules?token={token}"
            )
        self.api.post("/api/v1/auth/password-reset", {"email": login["email"]}).expect(202)
        reset = {"token": self.mailed("reset"), "password": new("new password")}
        self.api.post("/api/v1/auth/password-reset/confirm", reset).expect(204)
        note("second API key", self.tenant.post("api-keys", {}).expect(201)["key"])

    def log_in_as_operator(self):
        password = self.markers.new("operator's password")
        self.install.env["DJANGO_SUPERUSER_PASSWORD"] = password
        self.install.manage("createsuperuser", "--noinput", "--email", OPERATOR, check=True)
        self.admin.open("/admin/login/")
        wrong = {"username": OPERATOR, "password": self.markers.new("operator's wrong password")}
        assert self.admin.open("/admin/login/", wrong).status == 200
        assert self.admin.open("/admin/login/", wrong | {"password": password}).status == 302
        self.markers.note("session", self.admin.cookies["sessionid"].value)

    def live(self):
        self.log_in_as_operator()
        self.add_configs()
        assert self.send_through_each(200) == {"sent"}
        self.use_sources()
        self.use_accounts()
        self.fill_in_configs_wrongly()
        self.have_vendors_echo(500, at_login=False)
        assert self.send_through_each(500) == {"failed"}
        for status in (200, 401):
            self.replace_secrets()
            self.have_vendors_echo(status, at_login=True)
            self.send_through_each(status)
        self.have_vendors_echo(400, at_login=True)
        self.send_tests()

    def alerts(self):
        mails = [f"{mail.subject}\n{mail.text}" for mail in self.mail.messages]
        return [mail for mail in mails if "needs fixing" in mail]

    def places(self):
        asked = read_whole_api(self.api, self.tenant.slug)
        assert sum("/deliveries/" in path for path in asked) >= 4 * len(self.fakes)
        pages = self.admin.crawl(in_full=r"/(channelconfig|source)/\d+/change/")
        assert any(path.endswith("/export/") for path in pages)
        assert sum(bool(re.search(r"channelconfig/\d+/ch", path)) for path in pages) == len(
            self.fakes
        )
        export = self.install.manage("export_config", self.tenant.slug, "--channel-configs")
        wait_until(lambda: self.keys["email", "smtp"] in "".join(self.alerts()))
        return {
            "database": at_rest(self.install),
            "logs": self.install.logs().encode(),
            "API": b"\n".join(self.responses),
            "admin": b"\n".join(self.admin.seen),
            "YAML export": export.stdout.encode(),
            "alert mail": "".join(self.alerts()).encode(),
        }


@pytest.fixture(scope="module")
def found(postgres):
    """For each place, the names of the markers that are there."""
    markers = Markers()
    with ExitStack() as stack:
        fakes = {kind: stack.enter_context(fake()) for kind, fake in vendors().items()}
        mail = stack.enter_context(MailServer(login=("tidings", markers.new("EMAIL_URL"))))
        env = {
            "EMAIL_URL": f"smtp://{':'.join(mail.login)}@127.0.0.1:{mail.port}",
            "TIDINGS_METRICS_TOKEN": markers.new("TIDINGS_METRICS_TOKEN"),
            "TIDINGS_LOG_LEVEL": "DEBUG",
        }
        install = stack.enter_context(Install(postgres, env=env))
        markers.note("DATABASE_URL", postgres.password)
        for name in ("SECRET_KEY", "TIDINGS_ENCRYPTION_KEYS"):
            markers.note(name, install.env[name])
        run = Run(start_small(install), fakes, mail, markers)
        run.live()
        run.responses.append(Client(install.url, env["TIDINGS_METRICS_TOKEN"]).get("/metrics").body)
        return {place: markers.found_in(content) for place, content in run.places().items()}


# Both databases are given the same values, so one mode is enough.
@pytest.mark.production
@pytest.mark.parametrize("place", PLACES)
def test_of_all_markers_only_the_one_in_a_plain_field_is_found(found, place):
    assert found[place] == {PLANTED}


@pytest.mark.parametrize("before", ["", "a", "ab"])
def test_the_search_finds_escaped_and_base64_markers(before):
    markers = Markers()
    text = f"{before}+/&{markers.new('marker')}"
    for written in (quote(text).encode(), b64encode(text.encode()), text.encode().hex().encode()):
        assert markers.found_in(written) == {"marker"}
