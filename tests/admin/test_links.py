"""A working preference link is shown only to those who could change the preferences anyway."""

import re
from urllib.parse import quote

import pytest
from django.apps import apps
from django.contrib import admin
from django.db import models
from django.db.models.functions import Concat
from drf_spectacular.generators import SchemaGenerator

from channels_app.email.headers import encode_subject
from notifications.inbox.live import feeds
from notifications.models import Delivery, Lane
from notifications.recipients import links
from notifications.recipients.redaction import redact_bytes, redact_text
from tenants.admin.display import url_of
from tenants.models import Tenant
from tests.admin.browsing import join, member_of
from tests.admin.sample_data import fill, list_urls, row_urls
from tests.fixtures import Api, TenantApi, work_until
from tests.tenants.helpers import member

TOKEN = re.compile(r"Wz[\w-]+\.[\w-]+")
# Columns that code parses, or that other rows refer to.
NOT_FREE_TEXT = {"data", "ids", "words", "terms", "key", "recipient", "token", "email"}
# By the end of the path, for the reads that need a query.
QUERIES = {"/search": "?q=ada", "/acme/export": "?email=ada@example.com"}


def append_to_columns(text, is_wanted):
    for model in apps.get_models():
        for field in model._meta.concrete_fields if admin.site.is_registered(model) else ():
            if is_wanted(field) and field.name not in NOT_FREE_TEXT:
                model.objects.update(**{field.name: Concat(field.name, models.Value(f" {text}"))})


@pytest.fixture
def token(tenant, mail_server):
    """Stores a link wherever the tenant can store text, and returns its token."""
    fill(tenant, "ada")
    link = links.url(links.PreferenceLink(Tenant.objects.get(slug="acme").pk, "ada"))
    tenant.smtp(mail_server, key="smtp")
    text = f"{{{{ unsubscribe_url }}}} {link}"
    tenant.template("t", subject=f"Olá {text}", text=text, html=f"<p>{text}</p>")
    steps = [{"channel": "email", "template": "t", "config": "smtp"}]
    tenant.rule(*steps, {"channel": "in_app", "template": "t"}, event_type="t")
    tenant.patch("", {"branding": {"footer": link}}).expect(200)
    tenant.patch("recipients/ada", {"data": {link: link}}).expect(200)
    tenant.patch("preferences", {"categories": {link[-75:]: {"sms": False}}}).expect(200)
    event = tenant.event("t", to=["ada"], data={"quoted": link, "nested": [{link: link}]})
    work_until(lambda: len(tenant.deliveries(event=event, status="sent")) == 1)
    Delivery.objects.filter(channel="email").update(status="failed")
    Lane.objects.update(breaker_reason="bad_config", due_at="2999-01-01T00:00Z")
    append_to_columns(link, lambda field: type(field) is models.TextField)
    return link.rpartition("/")[2]


def add_to_names(token):
    """Also in names, addresses, and event types."""
    append_to_columns(
        token, lambda field: type(field) is models.CharField and field.max_length >= 200
    )


def api_reads(api):
    """Yields (path, body) for each GET of the schema on each row, and for the POSTs that read."""

    def expand(path):
        if not (match := re.search(r"/\{(\w+)\}", path)):
            return [path]
        before, after = path[: match.start()], path[match.end() :]
        names = [row[match[1]] for row in api.list(before)]
        return [each for name in names for each in expand(f"{before}/{name}{after}")]

    for template, operations in SchemaGenerator().get_schema(public=True)["paths"].items():
        if "get" in operations and "/shared/" not in template:
            for path in expand(template.replace("{slug}", "acme")):
                query = next((q for end, q in QUERIES.items() if path.endswith(end)), "")
                yield path, api.get(path + query).expect(200)
    yield "preview", api.post("events/preview", {"type": "t", "to": ["ada"]}).expect(200)
    yield "render", api.post("templates/t/render", {}).expect(200)


def admin_pages(browser):
    """Yields (URL, source) for each page, CSV export and autocomplete list."""
    urls = ["/admin/", "/admin/find/?q=ada", "/admin/find/?q=no-ada@a.example"]
    urls += ["/admin/search/?s=ada&extended=1"]
    for model in filter(admin.site.is_registered, apps.get_models()):
        urls += list_urls(model)
        of_model = f"app_label={model._meta.app_label}&model_name={model._meta.model_name}"
        relations = (field.name for field in model._meta.fields if field.is_relation)
        urls += [f"/admin/autocomplete/?{of_model}&field_name={name}" for name in relations]
        for pk in model.objects.order_by("pk").values_list("pk", flat=True):
            urls += row_urls(model, pk)
    return ((url, browser.get(url).source) for url in urls)


def with_a_token(replies):
    return {where for where, reply in replies if TOKEN.search(str(reply))}


def test_no_api_read_shows_a_link_to_a_viewer_or_a_read_only_key(tenant, token):
    key = tenant.post("api-keys", {"name": "r", "scope": "read"}).expect(201)["key"]
    readers = [Api(key, tenant.prefix), member(tenant, "viewer")]
    editor = member(tenant, "editor")
    add_to_names(token)
    assert len(with_a_token(api_reads(editor))) > 30
    for reader in readers:
        assert not with_a_token(api_reads(reader))


@pytest.mark.embedded
@pytest.mark.slow
def test_no_admin_page_shows_a_link_to_a_viewer(tenant, new_tenant, token):
    viewer, editor = member_of("acme", "viewer"), member_of("acme", "editor")
    # The right to edit another tenant must not count.
    join(viewer.user, new_tenant("other").slug, "owner")
    add_to_names(token)
    assert not with_a_token(admin_pages(viewer))
    assert TOKEN.search(editor.get(url_of(Delivery, page="dead")).source)
    assert TOKEN.search(editor.get("/admin/").source)
    assert TOKEN.search(editor.get(url_of(Delivery, page="export")).source)


def test_an_error_does_not_quote_a_link_to_a_viewer(tenant):
    viewer = member(tenant, "viewer")
    link = links.url(links.PreferenceLink(Tenant.objects.get().pk, "ada"))
    for api, is_shown in ((tenant, True), (viewer, False)):
        problem = api.post("events/preview", {"type": "t", link: 1}).expect(400)
        assert bool(TOKEN.search(str(problem))) == is_shown


def test_only_editors_and_the_recipient_see_a_working_link(tenant, mail_server):
    tenant.smtp(mail_server)
    tenant.template("t", subject="Hello {{ unsubscribe_url }}", text="Stop: {{ unsubscribe_url }}")
    tenant.rule(*({"channel": channel, "template": "t"} for channel in ("email", "in_app")))
    tenant.event(to=[{"id": "ada", "email": "ada@example.com"}])
    ids = [row["id"] for row in tenant.settle()]
    key = tenant.post("api-keys", {"name": "r", "scope": "read"}).expect(201)["key"]
    reader = TenantApi("acme", key, "")

    def links_for(api):
        replies = [api.get(f"deliveries/{each}") for each in ids]
        replies += [
            api.get("recipients/ada/inbox"),
            api.post("events/preview", {"type": "t", "to": ["ada"]}),
        ]
        return [bool(TOKEN.search(str(reply.expect(200)))) for reply in replies]

    assert links_for(tenant) == [True] * 4
    assert links_for(reader) == [False] * 4
    assert not TOKEN.search(str(reader.list("notifications")))
    everyone = feeds.Position(Delivery.objects.first().tenant_id, "acme", None, 0)
    ((_, body),) = feeds.read_pages([everyone], {everyone.tenant_id: 99})[everyone].messages
    assert b"/preferences/hidden" in body and not TOKEN.search(body.decode())
    own = TenantApi("acme", tenant.post("recipients/ada/token").expect(200)["token"], "")
    assert TOKEN.search(str(own.get("recipients/ada/inbox").expect(200)))
    url = url_of(Delivery, ids[0])
    assert TOKEN.search(member_of("acme", "editor").get(url).text)
    seen = member_of("acme", "viewer").get(url).text
    assert "/preferences/hidden" in seen and not TOKEN.search(seen)


def test_a_running_install_redacts_links_too(install):
    tenant = install.create_tenant()
    key = tenant.post("api-keys", {"name": "r", "scope": "read"}).expect(201)["key"]
    data = {"link": links.url(links.PreferenceLink(10**9, "ada"))}
    event = tenant.post("events", {"type": "t", "data": data}).expect(202)["id"]
    shown = tenant.get(f"events/{event}", headers={"Authorization": f"Bearer {key}"}).expect(200)
    assert shown["data"]["link"].endswith("/preferences/hidden")


@pytest.mark.parametrize(
    "encode",
    [lambda url: quote(url, safe=""), lambda url: url.replace("/", "\\/"), lambda url: url[:-2]],
)
def test_an_encoded_or_truncated_link_is_redacted(encode):
    assert redact_text(encode(links.url(links.PreferenceLink(1, "ada")))).endswith("hidden")


def test_a_link_in_an_encoded_subject_is_redacted_and_other_text_is_not():
    linked, plain = (
        encode_subject(f"Olá {end}").replace("\r", "").encode()
        for end in (links.url(links.PreferenceLink(1, "a")), "Wzz.a")
    )
    assert redact_bytes(linked) == b"hidden"
    assert redact_bytes(linked.replace(b"\n", b"\\n")) == b"hidden"
    assert redact_bytes(plain + b" Wzz.a") == plain + b" Wzz.a"
