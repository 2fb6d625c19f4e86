"""Throwaway servers on free loopback ports. Each is a context manager."""

import os
import secrets
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

import psycopg
import redis

from tests.harness.processes import Process, free_port


def find_program(name):
    # Debian keeps PostgreSQL's programs off the path.
    extra = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    return shutil.which(name, path=os.pathsep.join([*os.get_exec_path(), *map(str, extra)]))


class Server:
    stop_signal = signal.SIGTERM

    def __init__(self):
        self.port = free_port()
        self.process = None
        self.run_as = {}

    def __enter__(self):
        self.directory = Path(tempfile.mkdtemp(prefix="tidings-server-"))
        try:
            self.prepare()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.directory)

    def prepare(self):
        pass

    def start(self):
        log = self.directory / "log"
        self.process = Process(self.command(), log, cwd=self.directory, **self.run_as)
        self.process.wait_for(self.answers)

    def stop(self):
        if self.process:
            self.process.stop(self.stop_signal)

    def restart(self):
        self.stop()
        self.start()


class Redis(Server):
    """Keeps nothing across a restart."""

    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"

    def command(self):
        return ["redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]

    def answers(self):
        try:
            with redis.Redis.from_url(self.url) as client:
                return client.ping()
        except redis.ConnectionError:
            return False


class Postgres(Server):
    stop_signal = signal.SIGINT  # Does not wait for clients to leave.

    def __init__(self, fsync=False):
        super().__init__()
        self.fsync = fsync
        self.programs = Path(find_program("postgres")).resolve().parent
        self.password = secrets.token_hex(16)

    def prepare(self):
        (self.directory / "password").write_text(self.password)
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            self.run_as = {"user": "postgres", "group": "postgres", "extra_groups": []}
            for path in (self.directory, self.directory / "password"):
                shutil.chown(path, "postgres")
        options = "-D data -U tidings -A password --pwfile password -E UTF8 --no-sync"
        subprocess.run(
            [self.programs / "initdb", *options.split()],
            cwd=self.directory,
            env={"LC_ALL": "C.UTF-8"},
            stdout=subprocess.DEVNULL,
            check=True,
            **self.run_as,
        )

    def command(self):
        return [
            self.programs / "postgres",
            *f"-D data -h 127.0.0.1 -p {self.port} --unix_socket_directories=".split(),
            "--max_connections=300",
            f"--fsync={'on' if self.fsync else 'off'}",
        ]

    def url(self, database="postgres"):
        return f"postgres://tidings:{self.password}@127.0.0.1:{self.port}/{database}"

    def execute(self, sql, parameters=None, database="postgres"):
        with psycopg.connect(self.url(database), autocommit=True) as connection:
            cursor = connection.execute(sql, parameters)
            return cursor.fetchall() if cursor.description else None

    def answers(self):
        try:
            return self.execute("SELECT 1")
        except psycopg.OperationalError:
            return False

    def create_database(self, template="template0"):
        """Return the new database's URL."""
        name = f"tidings_{secrets.token_hex(4)}"
        self.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        return self.url(name)
