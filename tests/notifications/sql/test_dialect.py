from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection, transaction

from notifications.sql import dialect
from tests.harness import wait_until


def is_lock_taken():
    if is_free := dialect._sqlite_write_lock.acquire(blocking=False):
        dialect._sqlite_write_lock.release()
    return not is_free


@pytest.mark.embedded
def test_an_open_transaction_does_not_deadlock_with_a_waiting_write(tenant):
    """As when default preferences are saved while an event comes in."""

    def post():
        try:
            return tenant.event()
        finally:
            connection.close()

    tenant.event()
    with ThreadPoolExecutor(1) as thread, transaction.atomic():
        posted = thread.submit(post)
        wait_until(is_lock_taken)
        with dialect.write_transaction():
            assert not posted.done()

    assert posted.result()
