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
