"""An install's database, read and written without Tidings: rows, and dumps as text."""

import re
import sqlite3
import subprocess
from contextlib import closing

# The full-text index and its own tables, which triggers fill from the search blocks.
FTS = "notifications_searchtext"
NEVER_FILLED = {
    "auth_group": "Rights come from memberships, not from groups.",
    "auth_group_permissions": "There are no groups.",
    "django_admin_log": "The admin writes to the audit log instead.",
}


def sqlite_of(install):
    return closing(sqlite3.connect(install.data_dir / "tidings.sqlite3", timeout=60))


def query(install, sql):
    if install.postgres:
        return install.postgres.execute(sql, database=install.database)
    with sqlite_of(install) as database, database:
        return database.execute(sql).fetchall()


def tables_of(install):
    if install.postgres:
        sql = "SELECT tablename FROM pg_tables WHERE schemaname = 'public'"
    else:
        sql = "SELECT name FROM sqlite_master WHERE type = 'table'"
    return {name for (name,) in query(install, sql) if not name.startswith(("sqlite_", FTS))}


def rows_in(install, table):
    return query(install, f"SELECT COUNT(*) FROM {table}")[0][0]


def assert_full(install):
    empty = {table for table in tables_of(install) if not rows_in(install, table)}
    assert not empty - set(NEVER_FILLED), "Fill these in filling.py, or say why in NEVER_FILLED"


def dump(install):
    if install.postgres:
        text = _client(install, "pg_dump", "--no-owner", "--no-acl")
        # Comments name the server's build, and older clients do not know \restrict.
        return re.sub(r"(?m)^(--.*|\\(un)?restrict .*|)\n", "", text)
    with sqlite_of(install) as database:
        made = f"""SELECT sql || ';' FROM sqlite_master
            WHERE name NOT GLOB 'sqlite_*' AND name NOT GLOB '{FTS}_*' ORDER BY rowid"""
        rows = re.compile(rf'INSERT INTO "(?!{FTS})|DELETE FROM "sqlite_sequence"')
        lines = [*(sql for (sql,) in database.execute(made))]
        lines += filter(rows.match, database.iterdump())
    return "\n".join(["BEGIN;", *lines, "COMMIT;", ""])


def load(install, text):
    if install.postgres:
        _client(install, "psql", "--no-psqlrc", "--set=ON_ERROR_STOP=1", input=text)
        return
    install.data_dir.mkdir()
    with sqlite_of(install) as database:
        database.executescript(text)


def _client(install, program, *options, input=None):
    command = [install.postgres.programs / program, *options, install.env["DATABASE_URL"]]
    done = subprocess.run(command, input=input, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout
