"""Moves an embedded install into an empty PostgreSQL database, in one transaction."""

import sqlite3
from collections.abc import Callable
from contextlib import closing
from typing import Any

import psycopg
from django.apps import apps
from django.core.management import call_command
from django.db import DEFAULT_DB_ALIAS, connections
from environ import Env

from config import versions
from config.backups import Refused, folder, tables
from config.runtime import schema

ALIAS = "target"
# Migrating fills these by itself. The source's rows replace the first two, to keep their ids.
MADE_BY_MIGRATING = ("auth_permission", "django_content_type", "django_migrations")
# A note lists ids as its database spells them.
RESPELL_NOTES = """UPDATE notifications_searchnote
    SET ids = array_to_string(string_to_array(ids, ' ')::uuid[], ' ')"""

Report = Callable[[str, int], object]


def move(url: str, report: Report) -> int:
    """Tells `report` of each table and its rows, and answers how many there were in all."""
    with folder.database_alone():
        pass  # Before migrating it under whoever is using it.
    schema.migrate()
    with folder.database_alone() as source, closing(_connect(url)) as database:
        _require_empty(database)
        versions.refuse_later(database)
        call_command("migrate", database=ALIAS, interactive=False, verbosity=0)
        with database.connection.transaction():
            count = _fill(database, source, report)
            # Before the commit, so that no crash leaves two installs that would both send.
            folder.mark_moved()
    return count


def _connect(url: str) -> Any:
    if not url.startswith(("postgres://", "postgresql://")):
        raise Refused("The address must start with postgres://.")
    given = {DEFAULT_DB_ALIAS: Env.db_url_config(url)}
    given[DEFAULT_DB_ALIAS].setdefault("OPTIONS", {}).setdefault("connect_timeout", 10)
    connections.settings[ALIAS] = connections.configure_settings(given)[DEFAULT_DB_ALIAS]
    database: Any = connections[ALIAS]
    database.ensure_connection()
    if (encoding := database.connection.info.parameter_status("server_encoding")) != "UTF8":
        raise Refused(f"The PostgreSQL database's encoding is {encoding}. It must be UTF8.")
    return database


def _require_empty(database: Any) -> None:
    for table in database.introspection.table_names():
        any_row = f"SELECT 1 FROM {database.ops.quote_name(table)} LIMIT 1"
        if table not in MADE_BY_MIGRATING and database.connection.execute(any_row).fetchone():
            raise Refused(
                f"The PostgreSQL database is not empty: {table} has rows. "
                "Give a new database, which no process of Tidings is using."
            )


def _fill(database: Any, source: sqlite3.Connection, report: Report) -> int:
    target: psycopg.Connection[Any] = database.connection
    models = {m._meta.db_table: m for m in apps.get_models(include_auto_created=True)}
    names = ", ".join(map(database.ops.quote_name, models))
    target.execute(f"LOCK TABLE {names}")
    _require_empty(database)  # Again, now that nobody else can write.
    target.execute(f"TRUNCATE {names}")
    total = 0
    # The search index needs no step of its own: PostgreSQL builds it from the blocks' rows.
    for table, model in models.items():
        total += (count := tables.copy(model, source, target))
        report(table, count)
    target.execute(RESPELL_NOTES)
    target.execute("SET CONSTRAINTS ALL IMMEDIATE")
    target.execute(f"ANALYZE {names}")
    return total
