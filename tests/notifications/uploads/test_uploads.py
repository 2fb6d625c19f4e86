import pytest

from notifications.models import Delivery, Event, Recipient, Subscription, UploadPiece, UploadRow
from notifications.routing.router import Router
from notifications.states import Priority
from notifications.uploads import checking, lifecycle, processing
from notifications.uploads.worker import UploadWorker
from tests.fixtures import work
from tests.notifications.uploads import steps
from tests.notifications.uploads.steps import bad_rows, check, now, people, post_file, run, start

INVOICE = {"kind": "send", "channel": "email", "template": "invoice"}


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(checking, "BATCH_SIZE", 5)
    monkeypatch.setattr(processing, "BATCH_SIZE", 5)


@pytest.fixture
def sender(tenant):
    tenant.config("email")
    tenant.template("invoice", subject="Hi {{ recipient.name }}", text="Pay {{ data.amount_due }}")
    tenant.template("hello", subject="Hello", text="Leave at {{ unsubscribe_url }}")
    return tenant


def test_an_import_creates_updates_and_leaves_the_rest_alone(tenant):
    ada = {"email": "old@example.com", "phone": "+14155552671", "name": "Ada"}
    tenant.put("recipients/ada", ada | {"data": {"plan": "free", "seats": 3}}).expect(201)
    content = "ID,E-mail,Name,Plan\nada,ada@example.com,,pro\nbo,bo@example.com,Bo,\n"
    upload = check(tenant, content, topic="news")
    assert (upload["status"], upload["rows"], Recipient.objects.count()) == ("checked", 2, 1)
    assert [column["read_as"] for column in upload["columns"]] == [
        "id",
        "email",
        "name",
        "data.plan",
    ]

    done = steps.settled(tenant, start(tenant, upload).expect(202))

    assert (done["status"], done["created"], done["updated"]) == ("done", 1, 1)
    wanted = ada | {"email": "ada@example.com", "data": {"plan": "pro", "seats": 3}}
    assert tenant.get("recipients/ada").expect(200).items() >= wanted.items()
    members = Subscription.objects.filter(topic__key="news")
    assert sorted(members.values_list("recipient__key", flat=True)) == ["ada", "bo"]
    assert not UploadPiece.objects.exists() and not UploadRow.objects.exists()


def test_a_deleted_recipient_is_created_again(tenant):
    run(tenant, people(2))
    tenant.delete("recipients/u0").expect(204)
    again = run(tenant, people(2))
    assert (again["created"], again["updated"]) == (1, 1)
    assert tenant.get("recipients/u0").expect(200)["email"] == "u0@example.com"


def test_bad_rows_are_shown_first_and_skipped_only_when_asked(tenant, small_batches):
    rows = ["u9,nope", "u0,again@example.com", ",x@example.com", "u8,a@example.com,b", "Page 1"]
    upload = check(tenant, "Customers\n\n" + people(5) + "\n".join(rows))
    assert bad_rows(tenant, upload) == {
        9: [("email", "Enter a valid email address.")],
        10: [("id", "Row 4 has the same id.")],
        11: [("id", "The row has no id.")],
        12: [("", "Cell C12 is past the last header. Is a separator not in quotes?")],
        13: [("id", "No recipient has this id, and the row describes nobody.")],
    }
    page = tenant.get(f"uploads/{upload['id']}/bad-rows?limit=2&cursor=9").expect(200)
    assert [row["row"] for row in page["results"]] == [10, 11] and "cursor=11" in page["next"]
    assert start(tenant, upload).expect(409)["code"] == "bad_rows"
    done = steps.settled(tenant, start(tenant, upload, skip_bad_rows=True).expect(202))
    assert (done["processed"], done["bad"], Recipient.objects.count()) == (5, 5, 5)


@pytest.mark.parametrize("options", [{}, {"kind": "send", "channel": "sms", "template": "hello"}])
def test_junk_phone_numbers_and_totals_are_bad_rows(sender, options):
    content = "ID,Mobile,Seats\n1,+14155552671,3\n2,+1 123 456 7890,1\nTotal,2,4\n"
    junk = "+11234567890 is not a real phone number. Correct it, or leave the cell blank."
    assert bad_rows(sender, check(sender, content, **options)) == {
        3: [("Mobile", junk)],
        4: [("ID", "This is a row of totals, not a recipient.")],
    }


def test_an_amount_is_sent_as_its_cell_shows_it_and_is_still_a_number(sender):
    text = "{{ data.due }}, {{ data.due | times: 3 }}, {{ data.due | format_money: 'USD' }}"
    sender.template("due", subject=text, text="Pay")
    content = steps.workbook(["Email", "Due"], ["a@example.com", (10_000 / 3, '"$"#,##0.00')])
    run(sender, content, **INVOICE | {"template": "due"})
    (sent,) = sender.settle()
    subject = sender.delivery(event=sent["event"])["content"]["subject"]
    assert subject == "3333.33, 9999.99, $3,333.33"


def test_an_address_can_serve_as_the_id(tenant):
    refused = check(tenant, "email\nAda@Example.com\n")
    assert refused["status"] == "failed" and "id_column" in refused["detail"]
    assert not UploadPiece.objects.exists()
    run(tenant, "email\nAda@Example.com\n", id_column="email")
    assert tenant.get("recipients/ada@example.com").expect(200)["email"] == "Ada@example.com"


def test_a_full_topic_stops_the_import_with_its_cause(tenant, settings, small_batches):
    settings.TIDINGS_MAX_TOPIC_RECIPIENTS = 6
    upload = run(tenant, people(12), topic="news")
    assert upload["status"] == "failed" and "at most 6" in upload["detail"]
    assert upload["created"] == Recipient.objects.count()
    work()
    assert not UploadRow.objects.exists()


def test_a_send_renders_each_row_once_at_bulk_priority(sender):
    sender.put("recipients/bo", {"email": "bo@example.com", "name": "Bo"}).expect(201)
    content = "id;Email;Name;Amount Due;Mobile\n;ada@example.com;Ada;{{ 5 }};n/a\nbo;;;7,50;\n"
    upload = check(sender, content, **INVOICE)
    assert (upload["bad"], Event.objects.count()) == (0, 0)
    for _ in range(2):
        steps.settled(sender, start(sender, upload).expect(202))
    sent = [sender.delivery(event=each["event"]) for each in sender.settle()]
    assert sorted(
        (d["address"], d["content"]["subject"], d["content"]["text"].splitlines()[0]) for d in sent
    ) == [("ada@example.com", "Hi Ada", "Pay {{ 5 }}"), ("bo@example.com", "Hi Bo", "Pay 7,50")]
    assert set(Event.objects.values_list("priority", flat=True)) == {Priority.BULK}


def test_what_a_send_lacks_is_named_before_it_starts(sender):
    upload = check(sender, "email,amount\nada@example.com,5\n", **INVOICE)
    assert bad_rows(sender, upload) == {
        2: [("", "The template needs data.amount_due, and the file has no such column.")]
    }
    assert start(sender, upload, skip_bad_rows=True).expect(409)["code"] == "bad_rows"
    upload = check(sender, "id,email,Amount due\n,ada@example.com,\nghost,,5\n", **INVOICE)
    assert bad_rows(sender, upload) == {
        2: [("Amount due", "The template needs data.amount_due, and this cell is blank.")],
        3: [("", "There is no recipient with the id ghost.")],
    }


def test_a_whatsapp_template_s_parameters_are_checked(tenant):
    template = {"key": "shipped", "content": {"en": {"body": "Order {{1}} is on its way."}}}
    tenant.post("whatsapp-templates", template).expect(201)
    send = {"channel": "whatsapp", "whatsapp_template": "shipped"}
    content = "mobile,order\n+14155552671,7\n+14155552672,\n"
    upload = check(tenant, content, "send", parameters='{"body": ["{{ data.order }}"]}', **send)
    assert bad_rows(tenant, upload) == {
        3: [("order", "The template needs data.order, and this cell is blank.")]
    }


def test_a_template_that_changed_since_the_check_is_not_sent(sender):
    upload = check(sender, "email,amount_due\nada@example.com,5\n", **INVOICE)
    sender.patch("templates/invoice", {"content": {"en": {"text": "{{ data.x }}"}}}).expect(200)
    assert start(sender, upload).expect(409)["code"] == "template_changed"


@pytest.mark.parametrize("layout", ["frame", None])
def test_every_row_has_the_template_and_layout_that_it_was_checked_with(
    sender, small_batches, layout
):
    sender.template("frame", html="{{ content }}", text="Old frame {{ content }}")
    sender.patch("templates/hello", {"layout": layout}).expect(200)
    upload = check(sender, people(12), **INVOICE | {"template": "hello"})
    start(sender, upload).expect(202)
    UploadWorker().run_once()
    Router().run_once()
    UploadWorker().run_once()

    frame = {"html": "{{ content }}", "text": "New frame {{ content }}"}
    sender.patch("templates/frame", {"content": {"en": frame}}).expect(200)
    edit = {"layout": "frame", "content": {"en": {"text": "{{ data.missing }}"}}}
    sender.patch("templates/hello", edit).expect(200)

    steps.settled(sender, upload)
    sent = sender.settle()
    assert [row["status"] for row in sent] == ["sent"] * 12
    texts = [sender.delivery(event=row["event"])["content"]["text"] for row in sent]
    assert all(text.startswith("Old frame Leave" if layout else "Leave") for text in texts)


def test_a_send_cannot_choose_its_template_version(sender):
    send = {"channel": "email", "to": ["u1"], "template": "hello", "pin": {"version": 1}}
    assert sender.post("send", send).expect(400)["errors"][0]["field"] == "pin"


def test_cancel_stops_rows_events_and_deliveries_alike(sender, small_batches):
    other = sender.send("email", [{"email": "other@example.com"}])
    upload = check(sender, people(30), **INVOICE | {"template": "hello"})
    start(sender, upload).expect(202)
    UploadWorker().run_once()
    Router().run_once()
    UploadWorker().run_once()
    assert len(sender.deliveries(status="pending")) == 4

    cancelled = sender.post(f"uploads/{upload['id']}/cancel").expect(200)

    assert [cancelled[name] for name in ("status", "processed", "cancelled")] == ["cancelled", 9, 9]
    assert [d["event"] for d in sender.settle() if d["status"] != "cancelled"] == [other]
    assert not UploadRow.objects.exists()
    assert start(sender, upload).expect(409)["code"] == "not_checked"


def test_workers_finish_the_cancel_of_a_send_that_was_all_queued(sender, monkeypatch):
    monkeypatch.setattr(lifecycle, "MAX_CANCEL_SECONDS", 0)
    upload = run(sender, people(3), **INVOICE | {"template": "hello"}, send_at="2999-01-01T00:00Z")
    assert sender.post(f"uploads/{upload['id']}/cancel").expect(200)["status"] == "cancelling"
    assert steps.settled(sender, upload)["cancelled"] == 3
    assert {delivery["status"] for delivery in sender.deliveries()} == {"cancelled"}


def test_a_cancel_waits_for_and_counts_a_message_that_is_in_flight(sender):
    upload = run(sender, people(3), **INVOICE | {"template": "hello"}, send_at="2999-01-01T00:00Z")
    work()
    in_flight = Delivery.objects.filter(pk=sender.deliveries()[0]["id"])
    in_flight.update(status="sending")

    waiting = sender.post(f"uploads/{upload['id']}/cancel").expect(200)
    assert (waiting["status"], waiting["cancelled"]) == ("cancelling", 2)

    in_flight.filter(cancelling=True).update(status="cancelled")
    assert steps.settled(sender, upload)["cancelled"] == 3


def test_two_workers_that_both_have_the_file_open_check_each_row_once(
    tenant, small_batches, settings
):
    settings.TIDINGS_LEASE_SECONDS = 0
    upload = post_file(tenant, people(23)).expect(202)
    first, second = UploadWorker(), UploadWorker()
    while first.run_once() | second.run_once():
        pass
    assert (now(tenant, upload)["rows"], now(tenant, upload)["bad"]) == (23, 0)
    assert list(UploadRow.objects.order_by("number").values_list("number", flat=True)) == [
        *range(2, 25)
    ]


def test_tenants_take_turns(new_tenant, small_batches):
    busy, quiet = new_tenant(), new_tenant()
    large = [post_file(busy, people(50)).expect(202) for _ in range(3)]
    small = post_file(quiet, people(2)).expect(202)
    worker = UploadWorker()
    worker.run_once()
    assert now(quiet, small)["status"] == "checked"
    assert sum(now(busy, upload)["rows"] for upload in large) == 5
    worker.run()
    assert [now(busy, upload)["rows"] for upload in large] == [50] * 3


def test_another_tenant_cannot_see_start_or_cancel_it(tenant, new_tenant):
    upload, other = check(tenant, people(1)), new_tenant()
    path = f"uploads/{upload['id']}"
    replies = [other.get(path), other.get(f"{path}/bad-rows")]
    replies += [other.post(f"{path}/{verb}") for verb in ("start", "cancel")]
    assert [reply.status for reply in replies] == [404] * 4 and other.list("uploads") == []


def test_bad_options_and_a_large_file_are_refused_at_once(sender, settings):
    for field, options in {
        "template": INVOICE | {"template": "typo"},
        "channel": INVOICE | {"channel": "webhook"},
        "topic": INVOICE | {"topic": "news"},
        "encoding": {"encoding": "rot13"},
        "shete": {"shete": "People"},
    }.items():
        assert post_file(sender, people(1), **options).expect(400)["errors"][0]["field"] == field
    assert sender.post("uploads", {"kind": "import"}).status == 400
    settings.TIDINGS_MAX_REQUEST_BYTES = 1000
    assert "1,000 bytes" in post_file(sender, people(100)).expect(413)["detail"]
    assert sender.list("uploads") == []
