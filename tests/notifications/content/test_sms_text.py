from tests.fakes.vendors.twilio import TwilioSms


def test_data_is_literal_in_an_sms(tenant):
    text = "R&D <b>isn't</b> {{ tenant.slug }} 100% &To=+14155550100"
    tenant.template("t", text="{{ data.text }}")
    with TwilioSms() as twilio:
        tenant.config("sms", "twilio", twilio.settings())
        tenant.send("sms", [{"phone": twilio.address}], template="t", data={"text": text})
        tenant.settle()

    (request,) = twilio.server.requests
    assert (request.form()["Body"], request.form()["To"]) == (text, twilio.address)


def test_the_preview_the_record_and_the_sms_agree_on_a_gsm_text(tenant):
    data, text = {"at": "2027-03-01T09:30:00Z", "code": "12\u200b34"}, "1234 until 9:30 AM"
    tenant.template("t", text="{{ data.code }} until {{ data.at | format_time: 'short' }}")
    preview = tenant.post("templates/t/render", {"channel": "sms", "data": data}).expect(200)
    with TwilioSms() as twilio:
        tenant.config("sms", "twilio", twilio.settings())
        tenant.send("sms", [{"phone": twilio.address}], template="t", data=data)
        tenant.settle()

    (request,) = twilio.server.requests
    assert preview["text"] == request.form()["Body"] == text
    assert tenant.delivery()["content"] == {"text": text, "encoding": "GSM-7", "segments": 1}


def test_a_default_message_that_is_cut_stays_in_gsm(tenant):
    tenant.config("sms")
    tenant.rule("sms")
    tenant.event(data={"note": "5\xa0kg " * 100}, to=[{"phone": "+14155552671"}])
    tenant.settle()

    content = tenant.delivery()["content"]
    assert content["text"].endswith("...") and content["encoding"] == "GSM-7"
