import json
from collections import Counter
from datetime import UTC, datetime
from uuid import UUID

import psycopg
import pytest
from psycopg.rows import dict_row

from tests.harness import Install, free_port
from tests.harness.install import MANAGE
from tests.upgrades import manual, stored
from tests.upgrades.checking import assert_intact
from tests.upgrades.filling import Filler
from tests.upgrades.support import KEYS, SITE

pytestmark = pytest.mark.production

FROM_SQLITE = {
    "uuid": UUID,
    "bool": bool,
    "jsonb": json.loads,
    "timestamptz": lambda text: datetime.fromisoformat(text).replace(tzinfo=UTC),
}


@pytest.fixture
def source():
    with Install(env=SITE) as embedded:
        yield embedded
        print(embedded.logs()[-20_000:])


def comparable(row):
    in_utc = {name: v.astimezone(UTC) for name, v in row.items() if isinstance(v, datetime)}
    return json.dumps(row | in_utc, sort_keys=True, default=repr)


def assert_same_rows(source, target):
    assert stored.tables_of(source) == stored.tables_of(target)
    url = target.env["DATABASE_URL"]
    with psycopg.connect(url, row_factory=dict_row) as new, stored.sqlite_of(source) as old:
        for table in stored.tables_of(source) - {"django_migrations"}:
            moved = new.execute(f"SELECT * FROM {table}")
            kinds = {c.name: new.adapters.types[c.type_code].name for c in moved.description}
            was = old.execute(f"SELECT * FROM {table}")
            expected = [
                {
                    name: v if v is None else FROM_SQLITE.get(kinds[name], lambda same: same)(v)
                    for (name, *_), v in zip(was.description, row, strict=True)
                }
                for row in was
            ]
            for note in expected if table == "notifications_searchnote" else ():
                note["ids"] = " ".join(str(UUID(each)) for each in note["ids"].split())
            found = Counter(map(comparable, moved))
            assert found == Counter(map(comparable, expected)), table


def assert_no_id_is_reused(source, target):
    given = dict(stored.query(source, "SELECT name, seq FROM sqlite_sequence"))
    assert given["notifications_recipient"] > stored.rows_in(source, "notifications_recipient")
    for table in stored.tables_of(source) & set(given) - {"django_migrations"}:
        following = f"SELECT nextval(pg_get_serial_sequence('{table}', 'id'))"
        assert stored.query(target, following) == [(given[table] + 1,)], table


def refusal(source, target):
    done = source.manage("move_to_postgres", target.env["DATABASE_URL"])
    assert done.returncode == 1
    assert "Traceback" not in done.stderr
    assert not (source.data_dir / "moved.env").exists()
    return done.stderr


def test_every_table_moves_and_production_resumes_the_pending_work(source, new_install, vendors):
    notes = Filler(source, vendors).run()
    stored.assert_full(source)
    target = new_install(env=SITE, migrated=False)
    # Times must not be read in the server's zone.
    stored.query(target, f"ALTER DATABASE {target.database} SET timezone = 'Asia/Kathmandu'")

    heading = "Move from embedded to PostgreSQL"
    after = manual.follow(heading, source, POSTGRES_URL=target.env["DATABASE_URL"])

    assert_same_rows(source, target)
    assert_no_id_is_reused(source, target)
    assert (source.data_dir / "moved.env").stat().st_mode & 0o077 == 0
    assert "has moved to PostgreSQL" in source.manage("up", "--port", str(source.port)).stderr
    target.env |= {name: after[name] for name in KEYS}
    assert_intact(target, vendors, notes)


def test_a_running_source_and_a_target_with_rows_are_refused(source, new_install):
    target = new_install()
    source.start()
    assert "is running" in refusal(source, target)
    source.stop()
    with stored.sqlite_of(source) as other_program:
        other_program.execute("SELECT * FROM tenants_tenant").fetchall()
        assert "is running" in refusal(source, target)

    target.create_tenant("theirs")
    assert "not empty" in refusal(source, target)
    assert stored.query(target, "SELECT slug FROM tenants_tenant") == [("theirs",)]


def test_a_move_that_fails_or_is_killed_leaves_nothing_and_can_be_run_again(source, new_install):
    target = new_install()
    for slug in ("first", "second"):
        source.create_tenant(slug)
    url = target.env["DATABASE_URL"]

    stored.query(source, "UPDATE tenants_apikey SET name = 'a' || char(0) WHERE id = 2")
    assert "cannot hold row 2 of tenants_apikey" in refusal(source, target)
    stored.query(source, "UPDATE tenants_apikey SET name = '' WHERE id = 2")

    # A trigger blocks the move at the audit log, after the tenants have been copied.
    wait = "BEGIN PERFORM pg_advisory_xact_lock(1); RETURN NEW; END"
    stored.query(target, f"CREATE FUNCTION wait() RETURNS trigger LANGUAGE plpgsql AS '{wait}'")
    stored.query(
        target, "CREATE TRIGGER wait BEFORE INSERT ON tenants_auditentry EXECUTE FUNCTION wait()"
    )
    with psycopg.connect(url) as holder:
        holder.execute("SELECT pg_advisory_lock(1)")
        moving = source.run([*MANAGE, "move_to_postgres", url], "move")
        moving.wait_for(lambda: holder.execute("SELECT FROM pg_locks WHERE NOT granted").rowcount)
        assert "is being moved" in source.manage("create_tenant", "late").stderr
        moving.kill()
    assert stored.rows_in(target, "tenants_tenant") == 0

    source.manage("move_to_postgres", url, check=True)
    assert_same_rows(source, target)


def test_an_unusable_target_is_reported_without_its_password(source, postgres):
    name = f"latin_{free_port()}"
    postgres.execute(f"CREATE DATABASE {name} ENCODING LATIN1 LOCALE 'C' TEMPLATE template0")
    for url, why in [
        (postgres.url(name), "must be UTF8"),
        (postgres.url("missing"), "does not exist"),
        (postgres.url().replace("postgres:", "mysql:"), "must start with postgres://"),
    ]:
        (line, *_) = lines = source.manage("move_to_postgres", url).stderr.splitlines()
        assert line.startswith("CommandError: Nothing was moved.") and why in line
        assert postgres.password not in str(lines)
