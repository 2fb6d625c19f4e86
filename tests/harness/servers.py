"""Throwaway servers on free loopback ports. Each is a context manager."""

import os
import secrets
import shutil
import signal
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import amqp
import psycopg
import redis

from tests.harness.processes import Process, free_port


def find_program(name):
    # Debian keeps these off the path, where its rabbitmq-server is a wrapper that switches user.
    postgres = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")), reverse=True)
    path = ["/usr/lib/rabbitmq/bin", *os.get_exec_path(), *postgres]
    return shutil.which(name, path=os.pathsep.join(path))


class Server:
    stop_signal = signal.SIGTERM

    def __init__(self):
        self.port = free_port()
        self.process = None
        self.popen_options = {}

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
        self.process = Process(self.command(), log, cwd=self.directory, **self.popen_options)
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
            self.popen_options = {"user": "postgres", "group": "postgres", "extra_groups": []}
            for path in (self.directory, self.directory / "password"):
                shutil.chown(path, "postgres")
        options = "-D data -U tidings -A password --pwfile password -E UTF8 --no-sync"
        subprocess.run(
            [self.programs / "initdb", *options.split()],
            cwd=self.directory,
            env={"LC_ALL": "C.UTF-8"},
            stdout=subprocess.DEVNULL,
            check=True,
            **self.popen_options,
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

    def drop_connections(self, database):
        """Returns once they are closed, so that a later request cannot be cut off midway."""
        drop = "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = %s"
        self.execute(drop, [database])

    @contextmanager
    def down(self, database):
        """One database drops its connections and takes no new ones."""
        self.execute(f"ALTER DATABASE {database} ALLOW_CONNECTIONS false")
        self.drop_connections(database)
        try:
            yield
        finally:
            self.execute(f"ALTER DATABASE {database} ALLOW_CONNECTIONS true")

    @contextmanager
    def locking(self, database, table):
        """Block writes to the table. Yields a function that returns whether a write is waiting."""
        waiting = "SELECT 1 FROM pg_stat_activity WHERE datname = %s AND wait_event_type = 'Lock'"
        with psycopg.connect(self.url(database)) as connection:
            connection.execute(f"LOCK TABLE {table} IN EXCLUSIVE MODE")
            yield lambda: self.execute(waiting, [database])

    def create_database(self, template="template0"):
        """Return the new database's URL."""
        name = f"tidings_{secrets.token_hex(4)}"
        self.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        return self.url(name)


class RabbitMQ(Server):
    @property
    def url(self):
        return f"amqp://guest:guest@127.0.0.1:{self.port}//"

    def prepare(self):
        # Erlang would otherwise leave a port mapper of its own running, on every interface.
        mapper_port = str(free_port())
        command = ["epmd", "-address", "127.0.0.1", "-port", mapper_port]
        self.mapper = Process(command, self.directory / "epmd.log")
        self.popen_options["env"] = {
            "PATH": os.environ["PATH"],
            "HOME": str(self.directory),
            "ERL_EPMD_PORT": mapper_port,
            "RABBITMQ_NODENAME": "rabbit@localhost",
            "RABBITMQ_NODE_IP_ADDRESS": "127.0.0.1",
            "RABBITMQ_NODE_PORT": str(self.port),
            "RABBITMQ_DIST_PORT": str(free_port()),
            "RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS": "-kernel inet_dist_use_interface {127,0,0,1}",
            **{
                f"RABBITMQ_{name}": str(self.directory / name.lower())
                for name in ("MNESIA_BASE", "LOG_BASE", "ENABLED_PLUGINS_FILE", "CONFIG_FILE")
            },
        }

    def __exit__(self, *_):
        self.mapper.kill()
        super().__exit__()

    def stop(self):
        if self.process:
            self.process.kill()

    def command(self):
        return [find_program("rabbitmq-server")]

    def consumers(self, queue):
        with amqp.Connection(f"127.0.0.1:{self.port}") as connection:
            return connection.channel().queue_declare(queue, passive=True).consumer_count

    def answers(self):
        try:
            with amqp.Connection(f"127.0.0.1:{self.port}"):
                return True
        except OSError:
            return False
