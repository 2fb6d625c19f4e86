import pytest

from tests.emails import above_footer
from tests.fixtures import work

ADA = {"email": "ada@example.com"}


def rendered(tenant, channel="email", to=ADA, **send):
    event = tenant.send(channel, [to], template="t", category="news", **send)
    tenant.settle()
    return tenant.delivery(event=event)


def test_data_is_literal_in_subject_and_text_and_escaped_in_html(tenant, mail_server):
    tenant.smtp(mail_server)
    tenant.template("t", subject="{{ data.x }}", text="{{ data.x }}", html="<p>{{ data.x }}</p>")

    rendered(tenant, data={"x": "R&D <Q3> isn't late"})
    rendered(tenant, data={"x": "{{ tenant.slug }}\r\nBcc: eve@example.com"})

    plain, injected = mail_server.messages
    assert plain.subject == above_footer(plain.text) == "R&D <Q3> isn't late"
    assert "<p>R&amp;D &lt;Q3&gt; isn&#39;t late</p>" in plain.html
    assert injected.subject == "{{ tenant.slug }} Bcc: eve@example.com"
    assert (injected.parsed["Bcc"], injected.recipients) == (None, ["ada@example.com"])


def test_a_missing_field_fails_that_delivery_and_is_named(tenant):
    tenant.config("email")
    tenant.template("t", text="Order {{ data.order.number }}")
    tenant.rule({"channel": "email", "template": "t"})
    tenant.event(data={"order": {}}, to=[ADA])
    tenant.event(data={"order": {"number": 1}}, to=[ADA])

    lacking, whole = tenant.settle()

    assert (lacking["status"], lacking["reason"], whole["status"]) == (
        "failed",
        "missing_variable",
        "sent",
    )
    assert "data.order.number" in lacking["detail"]


@pytest.mark.parametrize(
    ("locale", "text"),
    [("pt_br", "Oi"), ("pt-PT", "Olá"), ("pt", "Olá"), ("de", "Hi"), (None, "Hi")],
)
def test_locales_fall_back_to_their_language_then_the_default(tenant, locale, text):
    tenant.config("email")
    content = {"en": {"text": "Hi"}, "pt": {"text": "Olá"}, "pt-BR": {"text": "Oi"}}
    tenant.post("templates", {"key": "t", "content": content}).expect(201)

    assert above_footer(rendered(tenant, to={**ADA, "locale": locale})["content"]["text"]) == text


def test_a_delivery_keeps_the_version_that_it_was_made_with(tenant):
    key = tenant.config("email")["key"]
    tenant.template("t", text="First")
    tenant.post(f"channel-configs/{key}/pause").expect(200)
    early = tenant.send("email", [ADA], template="t", category="news")
    work()

    changed = tenant.patch("templates/t", {"content": {"en": {"text": "Second"}}}).expect(200)
    tenant.post(f"channel-configs/{key}/resume").expect(200)

    assert (changed["version"], above_footer(rendered(tenant)["content"]["text"])) == (2, "Second")
    assert above_footer(tenant.delivery(event=early)["content"]["text"]) == "First"
    assert [row["version"] for row in tenant.list("templates/t/versions")] == [2, 1]


@pytest.mark.parametrize(
    ("content", "field", "words"),
    [
        ({"en": {"text": "a\n{% if x %}"}}, "content.en.text", "syntax error"),
        ({"en": {"html": "{{ x | safe }}"}}, "content.en.html", "safe"),
        ({"en": {"text": "x" * (256 * 1024 + 1)}}, "content.en.text", "262,144"),
        ({"en": {"body": "x"}}, "content.en.body", "Unknown field"),
        ({"subject": "x"}, "content.subject", "language tag"),
        ({"de": {"text": "x"}, "fr": {"text": "x"}}, "default_locale", "no content for en"),
    ],
)
def test_a_broken_template_is_refused_with_the_cause(tenant, content, field, words):
    (error,) = tenant.post("templates", {"key": "t", "content": content}).expect(400)["errors"]

    assert error["field"] == field and words in error["message"]
    assert tenant.list("templates") == []


def test_a_template_in_use_cannot_be_deleted(tenant):
    tenant.template("t", text="x")
    tenant.rule({"channel": "email", "template": "t"}, key="r")

    assert "rule r" in tenant.delete("templates/t").expect(409)["detail"]


def test_a_step_with_no_template_gets_a_readable_message(tenant):
    tenant.config("email")
    tenant.rule("email")
    data = {
        "customer": {"name": "Ada"},
        "order_id": 7,
        "paid": True,
        "tags": ["a", "b"],
        "no": None,
    }
    tenant.event("order.shipped", source="shop", data=data, to=[ADA])

    tenant.settle()

    content = tenant.delivery()["content"]
    assert content["subject"] == "Order shipped (shop)"
    assert (
        above_footer(content["text"]) == "Order id: 7\nPaid: true\nTags: a, b\nCustomer name: Ada"
    )


def test_a_runaway_template_fails_and_does_not_stall_another_tenant(new_tenant, settings):
    settings.TIDINGS_MAX_RENDER_SECONDS = 0.15
    settings.TIDINGS_MAX_LOOP_TURNS = 10**9
    runaway, normal = new_tenant(), new_tenant()
    for tenant in (runaway, normal):
        tenant.config("email", max_in_flight=3)
    loop = (
        "{% for a in (1..9000) %}{% for b in (1..9000) %}{% assign c = b %}{% endfor %}{% endfor %}"
    )
    runaway.template("t", text=loop)
    runaway.send("email", [{"email": f"p{n}@example.com"} for n in range(3)], template="t")
    normal.send("email", [{"email": f"p{n}@example.com"} for n in range(12)])

    failures = runaway.settle()

    assert [row["reason"] for row in failures] == ["template_limit"] * 3
    assert max(row["ended_at"] for row in normal.settle()) < failures[-1]["ended_at"]
