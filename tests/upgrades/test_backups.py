import os
import shutil
import stat
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from cryptography.fernet import Fernet
from standardwebhooks import Webhook

from tests.acceptance.steps import add_config, numbers_at
from tests.fakes.http import HANG, Answer, Receiver
from tests.harness import Install, TenantClient, wait_until
from tests.upgrades import manual
from tests.upgrades.filling import add_rule, later, route, wait_for_delivery
from tests.upgrades.support import HANGING, KEYS

ENDED, SENDING, PENDING, FIRST_OF_STREAM = 0, 1, 2, 3
ONCE = {"Idempotency-Key": "once"}


def test_the_page_has_no_commands_but_those_that_are_tested():
    assert list(manual.commands()) == [
        "Back up embedded",
        "Restore embedded",
        "Back up production",
        "Restore production",
        "Move from embedded to PostgreSQL",
    ]


def client_tools(install):
    """Use the server's own tools, because pg_dump must be as new as the server."""
    return {"PATH": os.pathsep.join([install.env["PATH"], str(install.postgres.programs)][::-1])}


def back_up(install):
    if install.postgres:
        manual.follow("Back up production", install, **client_tools(install))
    else:
        manual.follow("Back up embedded", install)


def restore(old, new):
    """Nothing but the backup's files goes from the old install to the new."""
    if not old.postgres:
        shutil.move(old.directory / "backups", new.directory)
        manual.follow("Restore embedded", new)
        return
    for name in ("tidings.dump", "keys.sh"):
        shutil.move(old.directory / name, new.directory)
    after = manual.follow("Restore production", new, **client_tools(new))
    new.env |= {name: after[name] for name in KEYS}


def counted(n, type="streamed"):
    return {"type": type, "data": {"n": n}}


@contextmanager
def stream(tenant):
    """Post events continuously. Yields the numbers that have been accepted so far."""
    accepted, stop = [], threading.Event()

    def post():
        while not stop.wait(0.02):
            tenant.post("events", counted(n := FIRST_OF_STREAM + len(accepted))).expect(202)
            accepted.append(n)

    with ThreadPoolExecutor() as threads:
        posting = threads.submit(post)
        try:
            yield accepted
        finally:
            stop.set()
        posting.result()


@pytest.mark.slow
def test_a_backup_taken_while_sending_restores_into_a_fresh_place(new_install, postgres):
    key_with_quotes = {"SECRET_KEY": 'it\'s $HOME; "quoted" ' * 4} if postgres else {}
    old, new = new_install(env=HANGING | key_with_quotes).start(), new_install(migrated=False)
    tenant = old.create_tenant()
    with Receiver(lambda r: HANG if r.json()["data"]["n"] == SENDING else Answer()) as receiver:
        for key in ("streamed", "paused"):
            made = add_config(tenant, "webhook", "webhook", {"url": receiver.url}, key=key)
            add_rule(tenant, key, {"channel": "webhook", "config": key})
        add_rule(tenant, "shown", {"channel": "in_app"})
        first = tenant.post("events", counted(ENDED), headers=ONCE).expect(202)
        wait_for_delivery(tenant, "status=sent")
        route(tenant, "shown", {"id": "buyer"}, data={"parcel": "umbrella"})
        wait_for_delivery(tenant, "status=delivered")
        inbox = tenant.list("recipients/buyer/inbox")
        tenant.post("channel-configs/paused/pause").expect(200)
        route(tenant, "paused", data={"n": PENDING}, send_at=later(2))
        tenant.post("events", counted(SENDING)).expect(202)
        in_flight = receiver.wait_for(2)[1].headers["webhook-id"]

        with stream(tenant) as accepted:
            receiver.wait_for(10)
            before = len(accepted)
            back_up(old)
            assert len(accepted) > before
        tenant.post("events", counted(-1)).expect(202)
        old.kill()
        receiver.drop_connections()
        receiver.requests.clear()
        receiver.answer = Answer()

        restore(old, new)
        tenant = TenantClient(new.url, tenant.slug, tenant.api_key, tenant.ingest_secret)
        assert_wrong_key_is_refused(new)
        new.start()
        tenant.post("channel-configs/paused/resume").expect(200)
        events = tenant.list("events?type=streamed")

        def all_ended():
            rows = tenant.list("deliveries?channel=webhook")
            return len(rows) == len(events) + 1 and all(r["status"] == "sent" for r in rows)

        wait_until(all_ended, interval=0.2)

    # A consistent snapshot: every event accepted before it, no gap, and none from after it.
    kept = sorted(tenant.get(f"events/{e['id']}").expect(200)["data"]["n"] for e in events)
    assert kept == [ENDED, SENDING, *accepted[: len(kept) - 2]]
    assert len(kept) - 2 >= before
    again = {request.json()["data"]["n"]: request for request in receiver.requests}
    assert len(again) == len(numbers_at(receiver)) and ENDED not in again
    assert again[SENDING].headers["webhook-id"] == in_flight
    attempts = tenant.get(f"deliveries/{in_flight}").expect(200)["attempts"]
    assert [attempt["outcome"] for attempt in attempts] == ["outcome_unknown", "sent"]
    Webhook(made["settings"]["secret"]).verify(again[PENDING].body, dict(again[PENDING].headers))

    assert tenant.post("events", counted(ENDED), headers=ONCE).expect(202) == first
    assert tenant.list("recipients/buyer/inbox") == inbox
    found = wait_until(lambda: tenant.list("notifications/search?q=umbrella"))
    assert [n["id"] for n in found] == [inbox[0]["id"]]
    tenant.ingest(b"{}", "signed").expect(202)


def assert_wrong_key_is_refused(install):
    wrong = Fernet.generate_key().decode()
    if install.postgres:
        right, install.env = install.env, install.env | {"TIDINGS_ENCRYPTION_KEYS": wrong}
        done = install.manage("web")
        install.env = right
    else:
        secrets = install.data_dir / "secrets.json"
        right = secrets.read_text()
        secrets.write_text(f'{{"secret_key": "other", "encryption_key": "{wrong}"}}')
        done = install.manage("up", "--port", str(install.port))
        secrets.write_text(right)
    assert done.returncode == 1
    assert "no key in TIDINGS_ENCRYPTION_KEYS" in done.stderr


@pytest.mark.slow
def test_a_backup_is_private_replaces_nothing_and_names_the_keys_it_lacks(tmp_path):
    with Install(env=KEYS) as install:
        done = install.manage("backup", str(tmp_path / "one"), check=True)
        assert all(f"{name} is set" in done.stderr for name in KEYS)
        for path in [tmp_path / "one", *(tmp_path / "one").iterdir()]:
            assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0, path

        again = install.manage("backup", str(tmp_path / "one"))
    assert (again.returncode, "exists" in again.stderr) == (1, True)
    assert os.listdir(tmp_path) == ["one"]


@pytest.mark.parametrize("content", [None, b"This is no database. " * 100])
def test_a_mistyped_or_broken_data_folder_leaves_no_backup(content, tmp_path):
    with Install(migrated=bool(content)) as install:
        if content:
            (install.data_dir / "tidings.sqlite3").write_bytes(content)
        done = install.manage("backup", str(tmp_path / "one"))
    assert (done.returncode, os.listdir(tmp_path)) == (1, [])
    assert done.stderr.startswith("CommandError: No backup was made")
