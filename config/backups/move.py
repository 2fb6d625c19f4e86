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

from config.backups import DataCopyError, data_folder, tables
from config.runtime import schema

TARGET_ALIAS = "target"
# The source's rows replace those of the first two tables, to keep their ids.
TABLES_FILLED_BY_MIGRATE = ("auth_permission", "django_content_type", "django_migrations")
# A search note lists ids as text, and PostgreSQL formats a UUID differently from SQLite.
NORMALISE_SEARCH_NOTE_IDS = """UPDATE notifications_searchnote
    SET ids = array_to_string(string_to_array(ids, ' ')::uuid[], ' ')"""

ProgressCallback = Callable[[str, int], object]


def move(url: str, report: ProgressCallback) -> int:
    """Copy every table, call `report` with each one's name and row count, and return the total."""
    with data_folder.open_exclusively():
        pass  # Do not migrate a database that another program is using.
    schema.migrate()
    with data_folder.open_exclusively() as source, closing(_connect(url)) as database:
        _require_empty(database)
        schema.exit_if_schema_is_newer(database)
        call_command("migrate", database=TARGET_ALIAS, interactive=False, verbosity=0)
        with database.connection.transaction():
            count = _copy_tables(database, source, report)
            # Before the commit, so that a crash cannot leave two installs that both send.
            data_folder.mark_moved()
    return count


def _connect(url: str) -> Any:
    if not url.startswith(("postgres://", "postgresql://")):
        raise DataCopyError("The address must start with postgres://.")
    databases = {DEFAULT_DB_ALIAS: Env.db_url_config(url)}
    databases[DEFAULT_DB_ALIAS].setdefault("OPTIONS", {}).setdefault("connect_timeout", 10)
    connections.settings[TARGET_ALIAS] = connections.configure_settings(databases)[DEFAULT_DB_ALIAS]
    database: Any = connections[TARGET_ALIAS]
    database.ensure_connection()
    if (encoding := database.connection.info.parameter_status("server_encoding")) != "UTF8":
        raise DataCopyError(f"The PostgreSQL database's encoding is {encoding}. It must be UTF8.")
    return database


def _require_empty(database: Any) -> None:
    for table in database.introspection.table_names():
        if table in TABLES_FILLED_BY_MIGRATE:
            continue
        any_row = f"SELECT 1 FROM {database.ops.quote_name(table)} LIMIT 1"
        if database.connection.execute(any_row).fetchone():
            raise DataCopyError(
                f"The PostgreSQL database is not empty: {table} has rows. "
                "Give a new database, which no process of Tidings is using."
            )


def _copy_tables(database: Any, source: sqlite3.Connection, report: ProgressCallback) -> int:
    target: psycopg.Connection[Any] = database.connection
    models = {m._meta.db_table: m for m in apps.get_models(include_auto_created=True)}
    names = ", ".join(map(database.ops.quote_name, models))
    target.execute(f"LOCK TABLE {names}")
    _require_empty(database)  # Again, now that nobody else can write.
    target.execute(f"TRUNCATE {names}")
    total = 0
    # The search index needs no step of its own: PostgreSQL builds it from the blocks' rows.
    for table, model in models.items():
        total += (count := tables.copy_table(model, source, target))
        report(table, count)
    target.execute(NORMALISE_SEARCH_NOTE_IDS)
    target.execute("SET CONSTRAINTS ALL IMMEDIATE")
    target.execute(f"ANALYZE {names}")
    return total
