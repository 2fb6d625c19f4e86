"""PostgreSQL is handed a large batch by column, and a small one by row."""

import pytest

from notifications.sql.batches import MIN_COLUMNAR_ROWS

pytestmark = pytest.mark.production

TEXTS = [
    "null",
    "a \"b\" 'c'",
    "\\n \\u0000 \\",
    "one\r\ntwo\tthree",
    "é مرحبا 😀",
    "{a,b} %s",
    "1",
]
OF_ITS_OWN = {"id", "event", "notification", "due_at", "created_at", "ended_at", "provider_id"}


def event(number):
    text = TEXTS[number % len(TEXTS)]
    # Only the last differs in `locale`, and only the first has no `send_at` or `source`.
    person = {"id": f"u{number}", "name": text, "data": {text: text}}
    person["locale"] = "fr" if number == 2 * MIN_COLUMNAR_ROWS - 1 else "en"
    return {
        "type": "same",
        "data": {text: [text, None, number]},
        "to": [{"email": f"u{number}@example.com", **(person if number % 3 else {})}],
        "priority": ["urgent", "normal"][number % 2],
        "sensitive": number % 5 == 4,
        **({"source": text, "send_at": "2020-01-02T03:04:05.000006+03:00"} if number else {}),
    }


def without(names, row):
    return {name: value for name, value in row.items() if name not in names}


def stored(tenant, events, size):
    """What the API shows after the events were posted, routed and sent, `size` at a time."""
    tenant.config("email", key="mail", max_in_flight=1000)
    tenant.template("t", subject="{{ event.source }}", text="{{ data }} {{ recipient.name }}")
    tenant.patch("templates/t", {"layout": "none"}).expect(200)
    tenant.rule({"channel": "email", "template": "t"}, key="all", event_type="same")
    for start in range(0, len(events), size):
        tenant.post("events/batch", {"events": events[start : start + size]}).expect(202)
        tenant.settle()
    shown = []
    for row in reversed(tenant.list("events")):
        event = tenant.get(f"events/{row['id']}").expect(200)
        delivery = tenant.get(f"deliveries/{event.pop('deliveries')[0]['id']}").expect(200)
        attempts = [(each["outcome"], each["detail"]) for each in delivery["attempts"]]
        delivery = without(OF_ITS_OWN | {"step", "attempts"}, delivery)
        shown.append((without(OF_ITS_OWN, event), delivery, attempts))
    return shown, {row["id"]: without({"created_at"}, row) for row in tenant.list("recipients")}


def test_a_large_batch_stores_what_small_ones_do(new_tenant):
    events = [event(number) for number in range(2 * MIN_COLUMNAR_ROWS)]

    shown, recipients = large = stored(new_tenant(), events, len(events))

    assert large == stored(new_tenant(), events, MIN_COLUMNAR_ROWS // 2)
    assert len(recipients) >= MIN_COLUMNAR_ROWS and recipients["u1"]["name"] == TEXTS[1]
    for given, (kept, delivery, _) in zip(events, shown, strict=True):
        assert kept["data"] == (None if given["sensitive"] else given["data"])
        assert (kept["source"], delivery["status"]) == (given.get("source", ""), "sent")
