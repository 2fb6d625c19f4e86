"""One Tidings install, with its own data, port and processes."""

import atexit
import json
import os
import secrets
import shlex
import shutil
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from functools import cache, cached_property
from http.client import HTTPException
from pathlib import Path

from honcho.environ import parse_procfile

from tests.harness.client import Client, TenantClient
from tests.harness.environment import LOOPBACK, ROOT, outside_environment, production_secrets
from tests.harness.processes import Process, free_port
from tests.harness.servers import Redis

MANAGE = [sys.executable, str(ROOT / "manage.py")]


def procfile():
    return dict(parse_procfile((ROOT / "Procfile").read_text()).processes)


@cache
def migrated_template(postgres):
    """An install that never starts: others copy its database rather than migrate their own."""
    template = Install(postgres, migrated=False)
    atexit.register(template.close)
    template.manage("migrate", check=True)
    return template


class Install:
    """Embedded, or in production mode, with a Redis of its own, if given a Postgres.

    with Install(postgres, env={"TIDINGS_LEASE_SECONDS": "2"}) as install:
        tenant = install.start().create_tenant()
    """

    def __init__(self, postgres=None, *, env=None, migrated=True):
        template = migrated_template(postgres) if migrated else None
        self.postgres = postgres
        self.processes = []
        self._stack = ExitStack()
        self.directory = Path(tempfile.mkdtemp(prefix="tidings-install-"))
        self._stack.callback(shutil.rmtree, self.directory)
        self.data_dir = self.directory / "data"
        self.port = free_port()
        self.grpc_port = free_port()
        self.smtp_port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.client = Client(self.url)
        self.env = outside_environment() | {
            "PATH": os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()]),
            "PYTHONDONTWRITEBYTECODE": "",  # Compiling everything anew slows each start.
            "TIDINGS_ALLOWED_NETWORKS": LOOPBACK,
            "TIDINGS_DATA_DIR": str(self.data_dir),
        }
        if postgres:
            self._add_servers(template)
        elif template:
            shutil.copytree(template.data_dir, self.data_dir)
        self.env |= env or {}

    def _add_servers(self, template):
        url = self.postgres.create_database(template.database if template else "template0")
        self.database = url.rpartition("/")[2]
        self.redis = self._stack.enter_context(Redis())
        self.env |= production_secrets() | {
            "DATABASE_URL": url,
            "REDIS_URL": self.redis.url,
            "PORT": str(self.port),
            "TIDINGS_GRPC_PORT": str(self.grpc_port),
            "TIDINGS_SMTP_PORT": str(self.smtp_port),
            "TIDINGS_HOST": "127.0.0.1",
            "TIDINGS_PUBLIC_URL": self.url,
            "EMAIL_URL": "consolemail://",
        }

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        self.kill()
        self._stack.close()

    def start(self, *, grpc=False, smtp=False):
        """Start `up`, or the Procfile's long-running processes, and wait until they serve."""
        if smtp:
            self.env["TIDINGS_SMTP_PORT"] = str(self.smtp_port)
        if not self.postgres:
            return self.up(*(["--grpc-port", str(self.grpc_port)] if grpc else []))
        if grpc:
            self.spawn("grpc")
        if smtp:
            process = self.spawn("smtp")
            process.wait_for(lambda: "Serving SMTP" in process.log())
        if "TIDINGS_INTAKE_URL" in self.env:
            self.spawn("consume")
        self.spawn("worker")
        self.spawn("beat")
        return self.wait_until_ready(self.spawn("web"))

    def up(self, *arguments):
        command = [*MANAGE, "up", "--port", str(self.port), *arguments]
        return self.wait_until_ready(self.run(command, "up"))

    def honcho(self):
        command = [sys.executable, "-m", "honcho", "--env", os.devnull, "start"]
        return self.wait_until_ready(self.run(command, "honcho"))

    def spawn(self, name, *arguments):
        """Start one of the Procfile's processes."""
        return self.run([*shlex.split(procfile()[name]), *arguments], name)

    def run(self, command, name, cwd=ROOT):
        log = self.directory / f"{len(self.processes)}-{name}.log"
        process = Process(command, log, cwd=cwd, env=self.env)
        process.name = name
        self.processes.append(process)
        return process

    def process(self, name):
        """The latest process started under this name: up, honcho, web, worker or beat."""
        return next(process for process in reversed(self.processes) if process.name == name)

    def is_ready(self):
        try:
            return self.client.get("/readyz").status == 200
        except (OSError, HTTPException):
            return False

    def wait_until_ready(self, process):
        process.wait_for(self.is_ready)
        return self

    def stop(self):
        """SIGTERM whatever runs, and return the exit statuses."""
        running = [process for process in self.processes if process.running]
        for process in running:
            process.popen.terminate()
        return [process.popen.wait(60) for process in running]

    def kill(self):
        """`kill -9` every process of Tidings. Its servers and data stay."""
        for process in self.processes:
            process.kill()

    def logs(self):
        return "\n".join(f"--- {process.name}\n{process.log()}" for process in self.processes)

    def manage(self, *arguments, check=False):
        done = subprocess.run(
            [*MANAGE, *arguments], env=self.env, capture_output=True, text=True, timeout=120
        )
        assert not (check and done.returncode), done.stderr
        return done

    @cached_property
    def operator_key(self):
        return json.loads(self.manage("create_operator_key", check=True).stdout)["api_key"]

    def create_tenant(self, slug=None):
        """Uses the API while the install serves, because a command takes a second to start."""
        slug = slug or f"t-{secrets.token_hex(4)}"
        if self.is_ready():
            operator = Client(self.url, self.operator_key)
            made = operator.post("/api/v1/tenants", {"slug": slug}).expect(201)
        else:
            made = json.loads(self.manage("create_tenant", slug, check=True).stdout)
        return TenantClient(self.url, made["slug"], made["api_key"], made["ingest_secret"])
