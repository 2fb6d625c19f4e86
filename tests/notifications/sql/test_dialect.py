from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection, transaction

from notifications.sql import dialect
from tests.harness import wait_until


def is_turn_taken():
    if is_free := dialect._one_writer.acquire(blocking=False):
        dialect._one_writer.release()
    return not is_free


@pytest.mark.embedded
def test_a_change_under_way_does_not_wait_for_a_write_that_waits_for_it(tenant):
    """As when default preferences are saved while an event comes in."""

    def post():
        try:
            return tenant.event()
        finally:
            connection.close()

    tenant.event()
    with ThreadPoolExecutor(1) as thread, transaction.atomic():
        posted = thread.submit(post)
        wait_until(is_turn_taken)
        with dialect.writing():
            assert not posted.done()

    assert posted.result()
