"""Fills an install's tables by SQL, with copies of a message that it really sent."""

from benchmarks.systems import Tidings
from tests.harness import wait_until

COLUMNS_SQL = """
    SELECT column_name FROM information_schema.columns
    WHERE table_name = %s AND is_identity = 'NO' AND is_generated = 'NEVER'
"""
SENT_SQL = "SELECT id, event_id, notification_id FROM notifications_delivery WHERE status = 'sent'"
# Ids that grow with time, as real ones do.
NEW_ID_SQL = (
    "(lpad(to_hex((extract(epoch FROM moment) * 1000)::bigint), 12, '0')"
    " || left(md5(n::text), 20))::uuid"
)
NEW_IDS = dict.fromkeys(("id", "event_id", "notification_id", "delivery_id"), "new_id")
NEW_TIMES = dict.fromkeys(("created_at", "started_at", "due_at", "ended_at"), "moment")
SCHEDULED = {
    "status": "'pending'",
    "due_at": "now() + interval '1 day' + n * interval '1 second'",
    "attempt_count": "0",
    "spent": "0",
    "content": "NULL",
    "ended_at": "NULL",
}


def copy_row(
    tidings: Tidings,
    model: str,
    numbers: range,
    moment: str,
    values: dict[str, str],
    pick: str = "LIMIT 1",
) -> None:
    """Insert a copy of one row for each number. `moment` and `values` are SQL that may use `n`."""
    table = f"notifications_{model}"
    columns = [name for (name,) in tidings.sql(COLUMNS_SQL, [table])]
    tidings.sql(f"""
        INSERT INTO {table} ({", ".join(f'"{name}"' for name in columns)})
        SELECT {", ".join(values.get(name, f'original."{name}"') for name in columns)}
        FROM (SELECT * FROM {table} {pick}) original,
            generate_series({numbers.start}, {numbers.stop - 1}) n,
            LATERAL (SELECT {moment}) m (moment), LATERAL (SELECT {NEW_ID_SQL} OFFSET 0) i (new_id)
    """)


def add_history(tidings: Tidings, old: int, scheduled: int) -> None:
    """Add ended and scheduled deliveries, 0.1 s apart, each with its event and notification."""
    [(delivery, event, notification)] = wait_until(lambda: tidings.sql(f"{SENT_SQL} LIMIT 1"))
    [(now,)] = tidings.sql("SELECT now() - interval '1 hour'")
    total = old + scheduled
    moment = f"timestamptz '{now}' - ({total} - n) * interval '0.1 s'"

    def copy(model: str, where: str, first: int, last: int, **changes: str) -> None:
        values = NEW_IDS | NEW_TIMES | changes
        copy_row(tidings, model, range(first, last + 1), moment, values, f"WHERE {where}")

    copy("event", f"id = '{event}'", 1, total)
    copy("notification", f"id = '{notification}'", 1, total)
    copy("delivery", f"id = '{delivery}'", 1, old)
    copy("delivery", f"id = '{delivery}'", old + 1, total, **SCHEDULED)
    copy("attempt", f"delivery_id = '{delivery}'", 1, old)
    # What autovacuum and the checkpointer would have done long ago for rows of this age.
    tidings.sql("VACUUM ANALYZE")
    tidings.sql("CHECKPOINT")
