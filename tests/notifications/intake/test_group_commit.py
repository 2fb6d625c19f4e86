"""Requests in a group commit get the same responses as they would alone."""

from concurrent.futures import ThreadPoolExecutor

from django.db import connection

from notifications.sql.group_commit import GroupCommit
from tests.harness import wait_until


def test_keyed_events_at_the_same_moment_are_each_stored_once(tenant):
    def post(number):
        key = number // 3
        to = [{"id": "ada", **({"name": "Ada"} if key % 2 else {"locale": "fr"})}, {"id": key}]
        event = {"type": "a.b", "to": to}
        answer = tenant.post("events", event, headers={"Idempotency-Key": str(key)}).expect(202)
        connection.close()
        return key, answer["id"]

    with ThreadPoolExecutor(8) as threads:
        answers = set(threads.map(post, range(60)))

    assert sorted(key for key, _ in answers) == list(range(20))
    assert {row["id"] for row in tenant.list("events")} == {event for _, event in answers}
    assert len(tenant.list("recipients")) == 21
    ada = tenant.get("recipients/ada").expect(200)
    assert (ada["name"], ada["locale"]) == ("Ada", "fr")


def test_an_item_that_cannot_be_written_fails_no_other():
    tried, written = [], []

    def write(items):
        tried.append(items)
        if items == ["first"]:
            wait_until(lambda: len(group_commit._groups[None].queued) == 3)
        if "bad" in items:
            raise ValueError
        written.extend(items)

    group_commit = GroupCommit(write)
    with ThreadPoolExecutor(4) as threads:
        threads.submit(group_commit.commit, "first")
        wait_until(lambda: tried)
        later = [threads.submit(group_commit.commit, item) for item in ("a", "bad", "b")]

    assert sorted(tried[1]) == ["a", "b", "bad"]
    assert [type(each.exception()) for each in later] == [type(None), ValueError, type(None)]
    assert sorted(written) == ["a", "b", "first"]
