"""A working preference link is shown only to those who could change the preferences anyway."""

import re
from urllib.parse import quote

import pytest

from channels_app.mime import _subject
from notifications.centre.live import feeds
from notifications.models import Delivery
from notifications.recipients import links
from notifications.recipients.hiding import hide, without_links
from tenants.admin.display import url_of
from tests.admin.browsing import member_of
from tests.fixtures import TenantApi

TOKEN = re.compile(r"Wz[\w-]+\.[\w-]+")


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
    everyone = feeds.Place(Delivery.objects.first().tenant_id, "acme", None, 0)
    ((_, heard),) = feeds.read_news([everyone], {everyone.tenant_id: 99})[everyone].messages
    assert b"/preferences/hidden" in heard and not TOKEN.search(heard.decode())
    own = TenantApi("acme", tenant.post("recipients/ada/token").expect(200)["token"], "")
    assert TOKEN.search(str(own.get("recipients/ada/inbox").expect(200)))
    url = url_of(Delivery, ids[0])
    assert TOKEN.search(member_of("acme", "editor").get(url).text)
    seen = member_of("acme", "viewer").get(url).text
    assert "/preferences/hidden" in seen and not TOKEN.search(seen)


def test_a_running_install_hides_links_too(install):
    tenant = install.create_tenant()
    key = tenant.post("api-keys", {"name": "r", "scope": "read"}).expect(201)["key"]
    data = {"link": links.url(links.Link(10**9, "ada"))}
    event = tenant.post("events", {"type": "t", "data": data}).expect(202)["id"]
    shown = tenant.get(f"events/{event}", headers={"Authorization": f"Bearer {key}"}).expect(200)
    assert shown["data"]["link"].endswith("/preferences/hidden")


@pytest.mark.parametrize(
    "spell",
    [lambda url: quote(url, safe=""), lambda url: url.replace("/", "\\/"), lambda url: url[:-2]],
)
def test_an_encoded_or_cut_link_is_hidden(spell):
    assert without_links(spell(links.url(links.Link(1, "ada")))).endswith("hidden")


def test_a_link_in_an_encoded_subject_is_hidden_and_other_text_is_not():
    linked, plain = (
        _subject(f"Olá {end}").replace("\r", "").encode()
        for end in (links.url(links.Link(1, "a")), "Wzz.a")
    )
    assert hide(linked) == b"hidden"
    assert hide(linked.replace(b"\n", b"\\n")) == b"hidden"
    assert hide(plain + b" Wzz.a") == plain + b" Wzz.a"
