"""The SQL of the search index, including all differences between PostgreSQL and SQLite.

Ids are text here, in the database's own format: building UUIDs would cost more than the queries.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from operator import attrgetter
from typing import Any
from uuid import UUID

from django.db import connection, transaction
from msgspec import Struct, to_builtins

from notifications.sql.dialect import POSTGRES, in_list, run
from tenants import jsontext

_ADVISORY_LOCK_ID = 0x7469_6469_6E67_7301
_BYTES = "octet_length" if POSTGRES else "length"
_POSITION = "strpos" if POSTGRES else "instr"
# Longer data and content are read one at a time, which bounds a batch's memory.
_MAX_INLINE_BYTES = 16_000


class Row(Struct):
    """A delivery, with its notification and event. Data or content is None if it is long."""

    id: str
    tenant_id: int
    recipient: str | None
    audience: str
    category: str
    event_id: str
    type: str
    source: str
    sensitive: bool
    data: str | None
    # Empty until the notification has joined its digest.
    delivery_id: str
    channel: str
    address: str
    status: str
    reason: str
    step: str
    content: str | None


class Entry(Struct):
    id: str
    tenant_id: int
    block: int
    words: str


def format_id(value: UUID) -> str:
    # msgspec gives the same text as str(), several times faster.
    return str(to_builtins(value)) if POSTGRES else value.hex


def _id_array(ids: list[str]) -> Any:
    # psycopg takes longer to encode a list than PostgreSQL takes to look up its members.
    return "{" + ",".join(ids) + "}" if POSTGRES else ids


_COLUMNS = f"""CAST(n.id AS text), n.tenant_id, n.recipient, n.audience, n.category,
    CAST(e.id AS text), e.type, e.source, e.sensitive,
    CASE WHEN {_BYTES}(e.data) < {_MAX_INLINE_BYTES} THEN e.data END,
    COALESCE(CAST(d.id AS text), ''), d.channel, d.address, d.status, d.reason"""
_NOTIFICATIONS = "notifications_notification n JOIN notifications_event e ON e.id = n.event_id"
# A digest's content counts as that of the notification which opened it.
_ROWS = f"""SELECT {_COLUMNS}, COALESCE(d.step, '{{}}'),
        CASE WHEN d.content IS NULL THEN ''
            WHEN {_BYTES}(d.content) < {_MAX_INLINE_BYTES} THEN d.content END
    FROM {_NOTIFICATIONS} LEFT JOIN notifications_delivery d
        ON d.event_id = n.event_id AND d.notification_id = n.id
    WHERE {in_list("n.id", "ids")}
    UNION ALL SELECT {_COLUMNS}, COALESCE(d.step, x.draft), ''
    FROM {_NOTIFICATIONS} JOIN notifications_digestentry x
        ON x.event_id = n.event_id AND x.notification_id = n.id
    LEFT JOIN notifications_delivery d ON d.id = x.delivery_id
    WHERE {in_list("n.id", "ids")} AND (d.id IS NULL OR d.notification_id <> n.id)"""


def rows_of(ids: list[str]) -> list[Row]:
    """Returns rows sorted by id. A notification with no delivery has one row, with no channel."""
    rows = [Row(*values) for values in run(_ROWS, ids=_id_array(ids))]
    for row in rows:
        if not row.delivery_id and (draft := jsontext.loads(row.step)):
            row.channel, row.address, row.step = draft["channel"], draft["address"], draft["step"]
            row.status, row.reason = draft["status"], draft["reason"]
    return sorted(rows, key=attrgetter("id", "delivery_id"))


def read_column(table: str, column: str, id: str) -> str:
    """Reads one long JSON value. The row may have been erased since it was first read."""
    found = run(f"SELECT {column} FROM notifications_{table} WHERE id = %(id)s", id=id)
    return (found and found[0][0]) or "{}"


def lock_index(*, wait: bool) -> bool:
    """Takes the lock for writing the index. SQLite needs none, because it has only one writer."""
    if not POSTGRES:
        return True
    function = "pg_advisory_xact_lock" if wait else "pg_try_advisory_xact_lock"
    return run(f"SELECT {function}({_ADVISORY_LOCK_ID})")[0][0] is not False


def _entries(condition: str, words: str = "words", **params: Any) -> list[Entry]:
    sql = f"SELECT CAST(id AS text), tenant_id, block, {words} FROM notifications_searchentry"
    return [Entry(*values) for values in run(f"{sql} WHERE {condition}", **params)]


def entries(ids: list[str], *, with_words: bool = True) -> list[Entry]:
    return _entries(in_list("id", "ids"), "words" if with_words else "''", ids=_id_array(ids))


def entries_in(tenant_id: int, blocks: list[int]) -> list[Entry]:
    condition = f"tenant_id = %(tenant)s AND {in_list('block', 'blocks')}"
    return _entries(condition, tenant=tenant_id, blocks=blocks)


def delete_entries(ids: list[str]) -> None:
    run(f"DELETE FROM notifications_searchentry WHERE {in_list('id', 'ids')}", ids=_id_array(ids))


def count_unsealed(tenant_ids: list[int]) -> dict[int, int]:
    sql = f"""SELECT id, (SELECT COUNT(*) FROM notifications_searchentry
        WHERE tenant_id = t.id AND block = 0) FROM tenants_tenant t WHERE {in_list("id", "ids")}"""
    return dict(run(sql, ids=tenant_ids))


@contextmanager
def snapshot() -> Iterator[None]:
    """Gives all queries one snapshot, because entries may move between blocks meanwhile."""
    if not POSTGRES:
        # Django's own transaction would take the write lock.
        run("SAVEPOINT reading")
        try:
            yield
        finally:
            run("RELEASE reading")
        return
    is_outermost = not connection.in_atomic_block
    with transaction.atomic():
        if is_outermost:
            run("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        run("SELECT set_config('enable_seqscan', 'off', true), set_config('jit', 'off', true)")
        yield


def _contains_all(column: str, phrases: list[str]) -> tuple[str, dict[str, Any]]:
    params = {f"phrase{n}": f" {phrase} " for n, phrase in enumerate(phrases)}
    return " AND ".join(f"{_POSITION}({column}, %({name})s) > 0" for name in params), params


def matching_in(tenant_id: int, blocks: list[int], phrases: list[str]) -> list[str]:
    condition, params = _contains_all("words", phrases)
    sql = f"""SELECT CAST(id AS text) FROM notifications_searchentry
        WHERE tenant_id = %(tenant)s AND {in_list("block", "blocks")} AND {condition}"""
    return [found for (found,) in run(sql, tenant=tenant_id, blocks=blocks, **params)]


_IN_SPAN = """tenant_id = %(tenant)s AND newest >= %(floor)s AND oldest < %(before)s
    AND newest < %(after)s ORDER BY newest DESC LIMIT %(limit)s"""


def next_blocks(terms: list[str], **span: Any) -> list[tuple[int, str, bool]]:
    """Returns the next older blocks, each with its newest id and whether it has all the terms."""
    condition, params = _contains_all("terms", terms)
    sql = f"""SELECT id, CAST(newest AS text) AS last, {condition} FROM
        (SELECT * FROM notifications_searchblock WHERE {_IN_SPAN}) AS next ORDER BY newest DESC"""
    return run(sql, **span, **params)


def look_up_blocks(terms: list[str], **span: Any) -> list[tuple[int, str, bool]]:
    """Like `next_blocks`, but uses the full-text index to skip the blocks that lack a term."""
    if POSTGRES:
        query = " & ".join(f"'{term}'" for term in terms)
        condition = "array_to_tsvector(string_to_array(btrim(terms), ' ')) @@ %(query)s::tsquery"
    else:
        query = " AND ".join(f'"{term}"' for term in terms)
        condition = "id IN (SELECT rowid FROM notifications_searchtext(%(query)s))"
    sql = f"""WITH found AS MATERIALIZED
        (SELECT id, tenant_id, oldest, newest FROM notifications_searchblock WHERE {condition})
        SELECT id, CAST(newest AS text) AS last, true FROM found WHERE {_IN_SPAN}"""
    return run(sql, query=query, **span)
