import time
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
from websockets.exceptions import InvalidStatus

from tests.acceptance.live.steps import invite, notify, token_of, wait_for_unread
from tests.acceptance.steps import operator_of
from tests.harness import wait_until
from tests.harness.stomp import QUEUE, frame

AT_ONCE = 5


def post_many(tenant, subjects, text="Text", to="ada"):
    events = [{"type": "a", "to": [to], "data": {"s": s, "text": text}} for s in subjects]
    tenant.post("events/batch", {"events": events}).expect(202)


def add_rule(tenant):
    content = {"en": {"subject": "{{ data.s }}", "text": "{{ data.text }}"}}
    tenant.post("templates", {"key": "a", "content": content}).expect(201)
    steps = [{"channel": "in_app", "template": "a"}]
    tenant.post("rules", {"key": "a", "event_type": "a", "steps": steps}).expect(201)


def test_a_socket_receives_its_own_inbox_and_read_state_syncs_across_tabs(install, tenant, dial):
    token = token_of(tenant)
    first = dial(install.url).connect(token).subscribe()
    second = dial(install.url, f"/ws?token={token}").send("CONNECT")
    second.expect("CONNECTED")
    second.subscribe(receipt="r").expect("RECEIPT")
    notify(tenant, "For Bob", {"id": "bob"})
    wait_until(lambda: tenant.list("deliveries?status=delivered"))
    notify(tenant, "مرحبا\n:", text="a\n\nb")

    about = {"tenant": tenant.slug, "recipient": "ada"}
    received = first.message()
    (item,) = tenant.list("recipients/ada/inbox")
    assert (
        received == second.message() == {"kind": "notification", "unread_count": 1} | about | item
    )
    tenant.post("recipients/ada/inbox/read", {"ids": [item["id"]]}).expect(200)
    assert first.message() == second.message() == {"kind": "changed", "unread_count": 0} | about

    assert second.send("DISCONNECT", receipt="bye").expect("RECEIPT").headers["receipt-id"] == "bye"
    assert list(second.socket) == []
    assert token not in install.logs()


def test_a_slow_reader_gets_all_of_300_messages_and_holds_up_nobody(install, tenant, dial):
    add_rule(tenant)
    token, subjects = token_of(tenant), [str(n) for n in range(300)]
    slow = dial(install.url).connect(token).subscribe()
    quick = dial(install.url).connect(token).subscribe()
    # Together, more than the network's buffers hold.
    post_many(tenant, subjects, "x" * 40_000)
    order = quick.subjects(300)
    assert sorted(order) == sorted(subjects)
    assert [item["subject"] for item in tenant.list("recipients/ada/inbox")] == order[::-1]
    assert slow.subjects(300) == order


def test_reconnecting_with_the_cursor_misses_and_repeats_nothing(install, tenant, dial):
    add_rule(tenant)
    token, received = token_of(tenant), []
    batches = [[f"{batch}.{n}" for n in range(30)] for batch in range(12)]
    cursor = dial(install.url).connect(token).cursor
    with ThreadPoolExecutor(4) as pool:
        posted = pool.map(lambda batch: post_many(tenant, batch), batches)
        for _ in range(6):
            with dial(install.url).connect(token).subscribe(since=cursor) as client:
                received += client.subjects(60)
                cursor = client.cursor
        list(posted)
    assert sorted(received) == sorted(subject for batch in batches for subject in batch)
    tenant.post("recipients/ada/inbox/read", {"all": True}).expect(200)
    missed = dial(install.url).connect(token).subscribe(since=cursor).message()
    assert (missed["kind"], missed["unread_count"]) == ("changed", 0)


@pytest.mark.production
def test_a_transaction_that_commits_late_is_not_skipped(install, tenant, dial):
    client = dial(install.url).connect(token_of(tenant)).subscribe()
    add_rule(tenant)
    event = {"type": "a", "to": ["ada"], "data": {"s": "held", "text": "Text"}}
    tenant.post("events", event).expect(202)
    (delivery,) = wait_until(lambda: tenant.list("deliveries?status=delivered"))
    assert client.subjects(1) == ["held"]
    waiting = "SELECT 1 FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND datname = %s"
    with psycopg.connect(install.env["DATABASE_URL"]) as holder:
        # The replay takes its number, then waits for this row while a later message is sent.
        lock = "SELECT 1 FROM notifications_notification WHERE id = %s FOR UPDATE"
        holder.execute(lock, [delivery["notification"]])
        assert tenant.post(f"deliveries/{delivery['id']}/replay").status < 300
        wait_until(lambda: install.postgres.execute(waiting, [install.database]))
        notify(tenant, "later")
        wait_until(lambda: len(tenant.list("deliveries")) == 2)
        with pytest.raises(TimeoutError):
            client.expect("MESSAGE", timeout=2)
    assert client.subjects(2) == ["held", "later"]


@pytest.mark.production
def test_a_socket_keeps_working_after_redis_loses_its_data(new_install, dial):
    """A socket must also survive the expiry of its channel layer's groups."""
    install = new_install().start()
    tenant = install.create_tenant()
    client = dial(install.url).connect(token_of(tenant)).subscribe()
    notify(tenant, "before")
    assert client.subjects(1) == ["before"]
    install.redis.stop()
    tenant.post("recipients/ada/inbox/read", {"all": True}).expect(200)
    assert client.message()["unread_count"] == 0
    install.redis.start()
    install.postgres.drop_connections(install.database)
    notify(tenant, "after")
    assert client.subjects(1) == ["after"]


def test_a_member_receives_from_all_their_tenants_until_they_are_removed(install, tenant, dial):
    other = install.create_tenant()
    member = invite(install, tenant)
    invite(install, other, member["email"])
    topic = f"/topic/tenant/{tenant.slug}"
    queue = dial(install.url).connect(member["token"]).subscribe()
    everything = dial(install.url).connect(member["token"]).subscribe(topic)
    for sender, to in ((other, {"members": True}), (tenant, {"members": True})):
        notify(sender, sender.slug, to)
        assert queue.message()["tenant"] == sender.slug
    notify(tenant, "For Ada", {"id": "ada"})
    assert everything.subjects(2) == [tenant.slug, "For Ada"]

    tenant.request("DELETE", f"members/{member['id']}").expect(204)
    notify(tenant, "Too late")
    assert "ended" in everything.refusal(AT_ONCE)
    assert "ended" in queue.refusal(AT_ONCE)
    assert "members" in dial(install.url).connect(member["token"]).subscribe(topic).refusal()


def test_a_changed_password_and_a_suspension_end_sockets(install, tenant, dial):
    member, token = invite(install, tenant), token_of(tenant)
    users, adas = (dial(install.url).connect(t).subscribe() for t in (member["token"], token))
    notify(tenant, "Hello", {"members": True})
    users.message()
    change = f"User.objects.filter(email={member['email']!r}).update(password='!')"
    install.manage("shell", "-c", change, check=True)
    assert "ended" in users.refusal(AT_ONCE)

    notify(tenant, "Still here")
    assert adas.subjects(1) == ["Still here"]
    operator_of(install, tenant.prefix).request("PATCH", "suspend", {}).expect(200)
    assert "ended" in adas.refusal(AT_ONCE)
    assert "suspended" in dial(install.url).send("CONNECT", Authorization=token).refusal()


@pytest.mark.slow
def test_heart_beats_go_both_ways(install, tenant, dial):
    token, began = token_of(tenant), time.monotonic()
    beating, silent = (dial(install.url).connect(token, heart_beat="1,1") for _ in range(2))
    beating.subscribe()
    for _ in range(10):
        assert beating.socket.recv(AT_ONCE) == "\n"
        beating.socket.send("\n")
    assert time.monotonic() - began > 4
    assert "heart-beats" in silent.refusal()
    notify(tenant, "Still here")
    assert beating.subjects(1) == ["Still here"]


def test_what_is_not_allowed_is_refused_with_its_cause(install, tenant, dial):
    token = token_of(tenant)
    hello = frame("CONNECT", Authorization=token)
    subscribe = frame("SUBSCRIBE", id=1, destination=QUEUE)
    for sent, why in {
        subscribe: "first frame",
        frame("CONNECT"): "Give a token",
        frame("CONNECT", Authorization="Bearer é"): "unknown",
        frame("CONNECT", Authorization=tenant.api_key): "API key",
        frame("CONNECT", accept_version="1.0"): "versions",
        frame("CONNECT", heart_beat="often"): "heart-beat",
    }.items():
        client = dial(install.url)
        client.socket.send(sent)
        assert why in client.refusal()
    for sent, why in {
        frame("SUBSCRIBE", id=1, destination=f"/topic/tenant/{tenant.slug}"): "members",
        frame("SUBSCRIBE", id=1, destination="/queue/bob"): "destinations",
        frame("SUBSCRIBE", id=1, destination=QUEUE, since="x"): "cursor",
        frame("SUBSCRIBE", destination=QUEUE): "header id",
        frame("SEND", destination=QUEUE): "Only",
        subscribe * 2: "in use",
        "x" * 40_000: "limit",
    }.items():
        client = dial(install.url)
        client.socket.send((hello + sent).encode())
        client.expect("CONNECTED")
        assert why in client.refusal()
    foreign = dial(install.url, origin="https://elsewhere.example")
    assert "allowed_origins" in foreign.send("CONNECT", Authorization=token).refusal()
    with pytest.raises(InvalidStatus):
        dial(install.url, f"/other?token={token}")
    assert token not in install.logs()


def test_nothing_comes_after_unsubscribing(install, tenant, dial):
    client = dial(install.url).connect(token_of(tenant)).subscribe()
    client.send("SUBSCRIBE", id="kept", destination=QUEUE)
    client.send("UNSUBSCRIBE", id=QUEUE, receipt="r").expect("RECEIPT")
    for count in (1, 2):
        notify(tenant, "Hello")
        wait_for_unread(tenant, count)
        assert client.expect("MESSAGE").headers["subscription"] == "kept"
