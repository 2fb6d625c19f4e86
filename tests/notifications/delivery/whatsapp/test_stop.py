"""A person's STOP holds for their number, however WhatsApp names them."""

from urllib.parse import urlencode

import pytest

from tests.fakes.vendors import meta as at_meta
from tests.fakes.vendors import twilio as at_twilio
from tests.notifications.delivery.whatsapp.steps import (
    ADA,
    add_template,
    approvals,
    approve,
    connect,
    poll_until,
    send,
)

PHONE, USER_ID = ADA["phone"], "US.13491208655302741918"


class Chat:
    """A tenant's config, and what its vendor posts about the people that it sends to."""

    def __init__(self, tenant, vendor, config=None):
        self.tenant, self.vendor = tenant, vendor
        self.config = config or connect(tenant, vendor)

    def post(self, field, **value):
        ours = {"metadata": {"phone_number_id": at_meta.PHONE}}
        body, headers = at_meta.webhook(field, ours | value)
        assert self.tenant.call_back(self.config, body=body, headers=headers).status == 200

    def post_form(self, **fields):
        form = {name: value for name, value in fields.items() if value}
        headers = {
            "Content-Type": "application/x-www-form-urlencoded",
            "X-Twilio-Signature": at_twilio.signature(self.config["callback_url"], form),
        }
        reply = self.tenant.call_back(self.config, body=urlencode(form), headers=headers)
        assert reply.status == 200

    @property
    def last_id(self):
        return self.vendor.messages[-1]["id" if self.vendor.provider == "meta" else "sid"]

    def reply(self, text, phone="", user_id="", quoting=""):
        if self.vendor.provider == "twilio":
            sender = {"From": f"whatsapp:{phone or user_id}", "ExternalUserId": user_id}
            return self.post_form(Body=text, OriginalRepliedMessageSid=quoting, **sender)
        message = {"from": phone[1:], "from_user_id": user_id, "text": {"body": text}}
        message["context"] = quoting and {"id": quoting}
        return self.post("messages", messages=[{k: v for k, v in message.items() if v}])

    def report_delivery(self):
        if self.vendor.provider == "twilio":
            person = {"To": f"whatsapp:{PHONE}", "ExternalUserId": USER_ID}
            return self.post_form(MessageSid=self.last_id, MessageStatus="delivered", **person)
        status = {"id": self.last_id, "status": "delivered", "recipient_id": PHONE[1:]}
        contact = {"wa_id": PHONE[1:], "user_id": USER_ID}
        return self.post("messages", statuses=[status], contacts=[contact])

    def prefer(self, value, **person):
        choice = {"category": "marketing_messages", "value": value, "timestamp": 1}
        self.post("user_preferences", user_preferences=[choice | (person or {"wa_id": PHONE[1:]})])

    def reaches(self, phone=PHONE):
        return self._was_sent(self.tenant.send("whatsapp", [{"phone": phone}]))

    def reaches_with(self, template):
        return self._was_sent(send(self.tenant, whatsapp_template=template))

    def _was_sent(self, event):
        self.tenant.settle()
        delivery = self.tenant.delivery(event=event)
        assert (delivery["status"], delivery["reason"]) in {("sent", ""), ("skipped", "suppressed")}
        return delivery["status"] == "sent"


@pytest.fixture
def chat(tenant, vendor):
    return Chat(tenant, vendor)


def test_a_stop_holds_for_every_spelling_of_the_number_until_start(chat):
    ours_by_theirs = {
        "+5215512345678": "+525512345678",
        "+5491123456789": "+541123456789",
        "+551187654321": "+5511987654321",
    }
    for word, is_reached in (("Stop.", False), ("start", True)):
        for theirs, ours in ours_by_theirs.items():
            chat.reply(word, theirs)
            assert chat.reaches(ours) == is_reached, ours


def test_a_brazilian_landline_does_not_stop_a_mobile(tenant, meta):
    chat = Chat(tenant, meta)

    chat.reply("STOP", "+551132654321")

    assert chat.reaches("+5511932654321")


def test_a_stop_is_listed_under_the_recipients_own_number(tenant, meta):
    tenant.put("recipients/eva", {"phone": "+541123456789"}).expect(201)

    Chat(tenant, meta).reply("STOP", "+5491123456789")

    assert [each["address"] for each in tenant.list("suppressions")] == ["+541123456789"]


def test_a_stop_with_no_number_holds_for_the_number_in_an_earlier_receipt(chat):
    assert chat.reaches()
    chat.report_delivery()

    chat.reply("opt out", user_id="US.999")
    assert chat.reaches()
    chat.reply("opt out", user_id=USER_ID)
    assert not chat.reaches()
    chat.reply("START", user_id=USER_ID)
    assert chat.reaches()


@pytest.mark.parametrize("user_id", [USER_ID, ""])
def test_a_stop_with_no_number_holds_for_the_message_that_it_quotes(chat, user_id):
    assert chat.reaches()

    chat.reply("STOP", user_id=user_id, quoting=chat.last_id)

    assert not chat.reaches()


@pytest.mark.parametrize("sender", [{}, {"from_user_id": USER_ID}])
def test_a_stop_with_no_number_holds_for_the_only_contact_beside_it(tenant, meta, sender):
    chat, stop = Chat(tenant, meta), sender | {"text": {"body": "STOP"}}

    chat.post("messages", messages=[stop], contacts=[{"wa_id": PHONE[1:]}])

    assert not chat.reaches()


def test_a_stop_does_not_hold_for_a_contact_with_another_user_id(tenant, meta):
    chat, stop = Chat(tenant, meta), {"from_user_id": "US.999", "text": {"body": "STOP"}}

    chat.post("messages", messages=[stop], contacts=[{"wa_id": PHONE[1:], "user_id": USER_ID}])

    assert chat.reaches()


def test_a_stop_from_an_unknown_user_applies_once_when_their_number_is_known(chat):
    chat.reply("STOP", user_id=USER_ID)

    chat.reply("Hello", PHONE, USER_ID)
    assert not chat.reaches()

    [entry] = chat.tenant.list("suppressions")
    chat.tenant.delete(f"suppressions/{entry['id']}").expect(204)
    chat.reply("Hello", PHONE, USER_ID)
    assert chat.reaches()


def test_a_stop_to_a_shared_config_reaches_only_the_tenants_that_wrote(new_tenant, operator, meta):
    wrote, silent = new_tenant(), new_tenant()
    config = {"key": "ours", "channel": "whatsapp", "provider": "meta", "settings": meta.settings()}
    config["granted_to"] = [wrote.slug, silent.slug]
    chat = Chat(wrote, meta, operator.post("/api/v1/shared/channel-configs", config).expect(201))
    assert chat.reaches("+525512345678")

    chat.reply("STOP", "+5215512345678")

    assert not chat.reaches("+525512345678")
    assert silent.list("suppressions") == []


def test_a_user_id_is_exported_and_erased_with_its_person(tenant, meta):
    tenant.put("recipients/ada", {"phone": PHONE}).expect(201)
    Chat(tenant, meta).reply("Hello", PHONE, USER_ID)
    assert tenant.get("recipients/ada/export").expect(200)["whatsapp_user_ids"] == [USER_ID]

    tenant.post("recipients/ada/erase").expect(200)

    tenant.put("recipients/ada", {"phone": PHONE}).expect(201)
    assert tenant.get("recipients/ada/export").expect(200)["whatsapp_user_ids"] == []


def test_a_marketing_opt_out_stops_marketing_templates_alone_until_it_is_resumed(tenant, meta):
    chat = Chat(tenant, meta)
    add_template(tenant, key="sale", category="marketing")
    add_template(tenant)
    approve(tenant, meta)

    chat.prefer("stop", wa_id=PHONE[1:], user_id=USER_ID)
    assert not chat.reaches_with("sale")
    assert chat.reaches_with("shipped") and chat.reaches()

    chat.prefer("resume", user_id=USER_ID)
    assert chat.reaches_with("sale")

    chat.reply("STOP", PHONE)
    chat.prefer("resume")
    assert not chat.reaches_with("shipped")


def test_a_marketing_opt_out_follows_the_category_that_meta_gives_a_template(tenant, meta):
    chat = Chat(tenant, meta)
    add_template(tenant)
    approve(tenant, meta)
    chat.prefer("stop")
    [template_id] = map(int, meta.templates)

    def announce(**change):
        chat.post("template_category_update", message_template_id=template_id, **change)

    announce(new_category="UTILITY", correct_category="MARKETING")
    assert chat.reaches_with("shipped")

    announce(previous_category="UTILITY", new_category="MARKETING")
    assert not chat.reaches_with("shipped")
    assert [(a["status"], a["category"]) for a in approvals(tenant)] == [("approved", "marketing")]


def test_polling_finds_the_category_that_the_review_gave(tenant, meta):
    connect(tenant, meta)
    add_template(tenant)
    poll_until(lambda: meta.submissions)

    [template] = meta.templates.values()
    template |= {"category": "MARKETING", "status": "APPROVED"}

    poll_until(lambda: approvals(tenant)[0]["category"] == "marketing")
    assert tenant.get("whatsapp-templates/shipped").expect(200)["category"] == "utility"
