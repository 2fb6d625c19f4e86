"""The systems that are timed, running as real processes. Each is a context manager."""

import hashlib
import json
import secrets
import subprocess
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import psutil

from benchmarks.network.loop import HOST
from tests.harness import Client, Install, Postgres, TenantClient, wait_until
from tests.harness.environment import ROOT


class System:
    """A system under test, with a database and a Redis of its own."""

    install: Install
    # Finds a send whose result is not yet in the database.
    unrecorded_sql: str

    def start(self) -> None:
        raise NotImplementedError

    def new_webhook_tenant(self, url: str) -> TenantClient:
        """Create a tenant whose every event becomes a signed webhook to this URL."""
        raise NotImplementedError

    def __enter__(self) -> Self:
        try:
            self.start()
        except BaseException:
            self.install.close()
            raise
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        if error:
            logs = (f"--- {each.name}\n{each.log()[-1500:]}" for each in self.install.processes)
            error.add_note("\n".join(logs))
        self.install.close()

    def wait_until_recorded(self) -> None:
        """Wait until every result is stored. A send counts only if the system records it."""
        wait_until(
            lambda: not self.sql(self.unrecorded_sql), 20, what="every result to be recorded"
        )

    def wait_until_idle(self) -> None:
        """Wait for work that follows the sends, such as indexing."""

    def sql(self, statement: str, parameters: Any = None) -> Any:
        return self.install.postgres.execute(statement, parameters, self.install.database)

    def processes(self, *names: str) -> list[psutil.Process]:
        return [member for name in names for member in self.install.process(name).family()]

    def server_processes(self) -> list[psutil.Process]:
        servers = self.install.postgres, self.install.redis
        return [member for server in servers for member in server.process.family()]


class Tidings(System):
    """The Procfile's processes, with default settings. `webhook` goes into webhook configs."""

    unrecorded_sql = "SELECT 1 FROM notifications_delivery WHERE status = 'sending' LIMIT 1"

    def __init__(self, postgres: Postgres | None, env: Any = None, **webhook: Any) -> None:
        self.install = Install(postgres, env=env)
        self.webhook = webhook

    def start(self) -> None:
        self.install.start()
        result = self.install.manage("create_operator_key", check=True)
        self.operator = Client(self.install.url, json.loads(result.stdout)["api_key"])

    def wait_until_idle(self) -> None:
        unindexed = "SELECT 1 FROM notifications_searchnote WHERE due_at <= now() LIMIT 1"
        wait_until(lambda: not self.sql(unindexed), 120, interval=0.2, what="the search index")

    def new_tenant(self) -> TenantClient:
        slug = f"t-{secrets.token_hex(6)}"
        result = self.operator.post("/api/v1/tenants", {"slug": slug}).expect(201)
        return TenantClient(self.install.url, slug, result["api_key"], result["ingest_secret"])

    def connect(
        self, channel: str, provider: str, settings: Any, template: Any = None, **options: Any
    ) -> TenantClient:
        """Create a tenant with one config, "main", and a rule that sends every event by it."""
        tenant, step = self.new_tenant(), {"channel": channel}
        config = {"key": "main", "channel": channel, "provider": provider, "settings": settings}
        tenant.post("channel-configs", config | options).expect(201)
        if template:
            tenant.post("templates", {"key": "main", "content": {"en": template}}).expect(201)
            step["template"] = "main"
        tenant.post("rules", {"key": "main", "steps": [step]}).expect(201)
        return tenant

    def new_webhook_tenant(self, url: str) -> TenantClient:
        return self.connect("webhook", "webhook", {"url": url}, **self.webhook)


@dataclass(frozen=True)
class Tuning:
    """How the baseline is run. `python -m benchmarks.tune` compares candidates."""

    pool: str
    workers: int
    concurrency: int
    web_processes: int = 2
    web_threads: int = 1

    def __str__(self) -> str:
        return (
            f"{self.workers} Celery worker(s), {self.pool} pool of {self.concurrency};"
            f" granian with {self.web_processes} process(es) of {self.web_threads} thread(s)"
        )


FAST_RECEIVER_TUNING = Tuning("solo", 2, 1)
SLOW_RECEIVER_TUNING = Tuning("threads", 2, 32)


class Baseline(System):
    """The usual design, in benchmarks/baseline. It takes the same requests as Tidings."""

    unrecorded_sql = "SELECT 1 FROM baseline_delivery WHERE status = 'pending' LIMIT 1"

    def __init__(self, postgres: Postgres, tuning: Tuning = FAST_RECEIVER_TUNING) -> None:
        self.tuning = tuning
        env = {"DJANGO_SETTINGS_MODULE": "benchmarks.baseline.settings"}
        self.install = Install(postgres, env=env, migrated=False)

    def start(self) -> None:
        install, tuning = self.install, self.tuning
        run_module(install.env, "django", "migrate", "--run-syncdb")
        for index in range(tuning.workers):
            self._spawn(
                "worker",
                f"celery -A benchmarks.baseline.celery worker -n {index}@baseline -P {tuning.pool}"
                f" -c {tuning.concurrency} --without-gossip --without-mingle --without-heartbeat",
            )
        web = self._spawn(
            "web",
            f"granian --interface wsgi --host {HOST} --port {install.port} --no-ws"
            f" --workers {tuning.web_processes} --blocking-threads {tuning.web_threads}"
            " --backpressure 256 benchmarks.baseline.wsgi:application",
        )
        install.wait_until_ready(web)

    def _spawn(self, name: str, command: str) -> Any:
        return self.install.run([sys.executable, "-m", *command.split()], name)

    def new_webhook_tenant(self, url: str) -> TenantClient:
        slug, key = secrets.token_hex(6), secrets.token_hex(24)
        self.sql(
            "INSERT INTO baseline_tenant (slug, key_hash, url, secret) VALUES (%s, %s, %s, %s)",
            (slug, hashlib.sha256(key.encode()).hexdigest(), url, secrets.token_hex(16)),
        )
        return TenantClient(self.install.url, slug, key, "")


def run_module(env: Mapping[str, str], *arguments: str) -> str:
    command = [sys.executable, "-m", *arguments]
    return subprocess.check_output(command, env=env, cwd=ROOT, text=True)
