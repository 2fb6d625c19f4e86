"""The database backend, against a separate server that the tests can freeze."""

import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import OperationalError, connection

from config.postgres.base import DatabaseWrapper
from tests.harness import Postgres, Process, wait_until
from tests.harness.environment import ROOT

pytestmark = pytest.mark.production
LOCK_HOLDER_SCRIPT = """
import django, sys, time
django.setup()
from django.db import connection, transaction
with transaction.atomic(), connection.cursor() as cursor:
    cursor.execute("SELECT pg_advisory_xact_lock(7)")
    cursor.execute(sys.argv[1])
    time.sleep(600)
"""


@pytest.fixture(scope="module")
def server():
    with Postgres() as server:
        yield server


@pytest.fixture
def connect(server, settings, django_db_blocker):
    settings.TIDINGS_LEASE_SECONDS = 3
    address = {"NAME": "postgres", "PORT": server.port, "PASSWORD": server.password}
    opened = []

    def connect():
        opened.append(database := DatabaseWrapper(connection.settings_dict | address))
        database.inc_thread_sharing()
        return database

    with django_db_blocker.unblock():
        yield connect
        for database in opened:
            database.close()


def query(database, sql="SELECT 1"):
    with database.cursor() as cursor:
        cursor.execute(sql)
        return cursor.fetchone()[0] if cursor.description else None


def seconds_to_fail(database):
    started = time.monotonic()
    with pytest.raises(OperationalError):
        query(database)
    return time.monotonic() - started


def test_a_frozen_server_fails_queries_soon_then_at_once_until_it_resumes(server, connect):
    busy, idle = connect(), connect()
    assert query(busy) == query(idle) == 1
    with server.process.frozen():
        assert seconds_to_fail(busy) < 8
        assert seconds_to_fail(idle) < 1.5
        assert sum(seconds_to_fail(connect()) for _ in range(20)) < 1.5

    def is_responding():
        busy.close_if_unusable_or_obsolete()
        try:
            return query(busy)
        except OperationalError:
            return False

    wait_until(is_responding, timeout=5)


def test_a_slow_query_and_a_slow_transaction_are_not_interrupted(connect):
    idle = connect()
    idle.set_autocommit(False)
    transaction = query(idle, "SELECT txid_current()")
    with ThreadPoolExecutor() as pool:
        assert pool.submit(query, connect(), "SELECT 1 FROM pg_sleep(4.5)").result() == 1
    assert query(idle, "SELECT txid_current()") == transaction


@pytest.mark.parametrize(
    "statement",
    ["SELECT 1", "SELECT repeat('x', 50000000) FROM pg_sleep(1)"],
    ids=["between queries", "before a large result"],
)
def test_a_frozen_process_loses_its_locks(server, tmp_path, monkeypatch, statement):
    monkeypatch.setenv("DATABASE_URL", server.url())
    monkeypatch.setenv("TIDINGS_LEASE_SECONDS", "2")
    holder = Process(
        [sys.executable, "-c", LOCK_HOLDER_SCRIPT, statement], tmp_path / "log", cwd=ROOT
    )
    lock_held_sql = """SELECT 1 FROM pg_locks JOIN pg_stat_activity USING (pid)
        WHERE locktype = 'advisory' AND query = %s"""
    try:
        holder.wait_for(lambda: server.execute(lock_held_sql, [statement]))
        with holder.frozen():
            wait_until(lambda: not server.execute(lock_held_sql, [statement]), timeout=15)
    finally:
        holder.kill()


def test_a_transaction_that_the_server_ended_is_a_lost_connection(server, connect):
    database = connect()
    database.set_autocommit(False)
    pid = query(database, "SELECT pg_backend_pid()")
    query(database, "SET idle_in_transaction_session_timeout = 1")
    wait_until(lambda: not server.execute("SELECT 1 FROM pg_stat_activity WHERE pid = %s", [pid]))
    with pytest.raises(OperationalError):
        query(database)


def test_a_connection_to_a_server_that_has_become_read_only_is_replaced(connect):
    database = connect()
    query(database, "SET default_transaction_read_only = on")
    with pytest.raises(OperationalError, match="read-only"):
        query(database, "CREATE TEMPORARY TABLE written ()")
    database.close_if_unusable_or_obsolete()
    query(database, "CREATE TEMPORARY TABLE written ()")
