"""Support can find why routing left someone out."""

import re

from notifications.models import Event, Recipient, SkippedRecipient
from tenants.admin.display import url_of
from tests.admin.browsing import member_of
from tests.fixtures import work


def test_the_reason_is_on_her_timeline_on_the_event_and_in_the_list(tenant):
    tenant.config("email")
    tenant.rule("email", key="vip", condition="recipient.id == 'bob'")
    people = [{"id": key, "email": f"{key}@example.com"} for key in ("Ada", "bob")]
    tenant.post("topics/all/recipients", {"recipients": people}).expect(200)
    event = tenant.event(to=[{"topic": "all"}, {"email": "bob@example.com"}])
    work()
    browser, ada = member_of("acme", "viewer"), Recipient.objects.get(key="Ada")
    false, duplicate = "condition does not hold for them", "has the same address"

    timeline = browser.get(url_of(Recipient, ada.pk, "timeline")).text
    page = browser.get(url_of(Event, event)).text
    # Only the rows, because the page's filter lists every reason.
    by_id, by_email = (
        " ".join(re.findall("<td.*?</td>", browser.get(url).text, re.DOTALL))
        for url in (url_of(SkippedRecipient, q=words) for words in ("Ada", "Bob@Example.com"))
    )

    assert "Ada was left out of rule vip" in timeline and false in timeline
    assert false in page and duplicate in page
    assert false in by_id and duplicate not in by_id
    assert duplicate in by_email and false not in by_email
