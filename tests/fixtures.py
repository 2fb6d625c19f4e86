"""Fixtures for tests that call the API in pytest's own process, on a real database."""

import io
import json
import secrets
import shutil
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from django.conf import settings as django_settings
from django.core.management import call_command
from django.db.models.signals import post_migrate
from django.test import Client as DjangoClient

from notifications import tasks
from tests.fakes.http import Receiver
from tests.fakes.smtp import MailServer
from tests.harness import Client, Reply, TenantClient, wait_until
from tests.harness.install import migrated_template

# Django would fill its table of permissions again after every test. Tidings does not read it.
post_migrate.disconnect(dispatch_uid="django.contrib.auth.management.create_permissions")


def work():
    """Run each queue's task until it has nothing to do now or within two seconds."""
    for task in tasks.DRAIN_TASKS.values():
        task()


def work_until(condition):
    """Run what workers and beat run, until the condition holds."""

    def worked():
        tasks.tick()
        work()
        return condition()

    return wait_until(worked)


def command(*arguments):
    out = io.StringIO()
    call_command(*arguments, stdout=out)
    return json.loads(out.getvalue())


class Api(Client):
    """The harness's client, through Django's test client instead of a socket."""

    def __init__(self, token=None, prefix="/"):
        Client.__init__(self, "", token, prefix)

    def request(self, method, path, data=None, *, body=None, headers=None):
        sent = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        sent |= headers or {}
        content_type = sent.pop("Content-Type", "application/json")
        body = json.dumps(data) if data is not None else body or b""
        path = path if path.startswith("/") else (self.prefix + path).removesuffix("/")
        response = DjangoClient().generic(method, path, body, content_type, headers=sent)
        return Reply(response.status_code, response.headers, response.content)

    def patch(self, path, data=None, **options):
        return self.request("PATCH", path, data, **options)

    def put(self, path, data=None, **options):
        return self.request("PUT", path, data, **options)

    def delete(self, path, data=None, **options):
        return self.request("DELETE", path, data, **options)


class TenantApi(Api):
    def __init__(self, slug, api_key, ingest_secret):
        super().__init__(api_key, f"/api/v1/tenants/{slug}/")
        self.slug, self.api_key, self.ingest_secret = slug, api_key, ingest_secret

    ingest = TenantClient.ingest

    def anonymous(self):
        return Api()

    def config(self, channel, provider="capture", settings=None, **fields):
        fields = {"key": f"{channel}-{secrets.token_hex(2)}", **fields}
        config = {"channel": channel, "provider": provider, "settings": settings or {}, **fields}
        return self.post("channel-configs", config).expect(201)

    def webhook(self, receiver, **fields):
        """Create a webhook config, with quick retries by default."""
        fields.setdefault("retry", QUICK_RETRY)
        return self.config("webhook", "webhook", {"url": receiver.url}, **fields)

    def smtp(self, server, **fields):
        fields.setdefault("retry", QUICK_RETRY)
        return self.config("email", "smtp", server.settings(), **fields)

    def template(self, key, **content):
        return self.post("templates", {"key": key, "content": {"en": content}}).expect(201)

    def rule(self, *steps, **fields):
        """A step may be given as its channel alone."""
        steps = [{"channel": step} if isinstance(step, str) else step for step in steps]
        fields = {"key": f"rule-{secrets.token_hex(2)}", "steps": steps, **fields}
        return self.post("rules", fields).expect(201)

    def event(self, type="thing.happened", **fields):
        return self.post("events", {"type": type, **fields}).expect(202)["id"]

    def events(self, count, type="thing.happened", **fields):
        batch = [{"type": type, "data": {"n": n}, **fields} for n in range(count)]
        return [
            made["id"]
            for made in self.post("events/batch", {"events": batch}).expect(202)["events"]
        ]

    def send(self, channel, to=(), **fields):
        if "template" not in fields:
            fields.setdefault("content", {"subject": "Hello", "text": "Hello there"})
        return self.post("send", {"channel": channel, "to": list(to), **fields}).expect(202)["id"]

    def deliveries(self, **filters):
        """Oldest first."""
        query = "&".join(f"{name}={value}" for name, value in filters.items())
        return self.list(f"deliveries?{query}")[::-1]

    def delivery(self, **filters):
        """The only delivery, in full."""
        (found,) = self.deliveries(**filters)
        return self.get(f"deliveries/{found['id']}").expect(200)

    def settle(self):
        """Work until every event is routed and every delivery has ended; return the deliveries."""
        work_until(
            lambda: (
                not self.list("events?status=received")
                and not any(row["status"] in ("pending", "sending") for row in self.deliveries())
            )
        )
        return self.deliveries()

    def call_back(self, config, **options):
        """Post to a config's callback URL as its vendor would."""
        return Api().post(urlsplit(config["callback_url"]).path, **options)


QUICK_RETRY = {"initial_delay": 0.02, "max_delay": 0.1}


@pytest.fixture(scope="session")
def django_db_modify_db_settings(postgres):
    """The test database is a copy of the installs' template, so that a run migrates only once."""
    template, database = migrated_template(postgres), django_settings.DATABASES["default"]
    if postgres:
        database["TEST"]["TEMPLATE"] = template.database
    else:
        shutil.copy(template.data_dir / Path(database["NAME"]).name, database["TEST"]["NAME"])


@pytest.fixture(scope="session")
def django_db_keepdb():
    return True


@pytest.fixture
def new_tenant(transactional_db):
    return lambda slug=None: TenantApi(
        **command("create_tenant", slug or f"t-{secrets.token_hex(3)}")
    )


@pytest.fixture
def tenant(new_tenant):
    return new_tenant("acme")


@pytest.fixture
def operator(transactional_db):
    return Api(command("create_operator_key")["api_key"], "/api/v1/")


@pytest.fixture
def receiver():
    with Receiver() as server:
        yield server


@pytest.fixture
def mail_server():
    with MailServer() as server:
        yield server
