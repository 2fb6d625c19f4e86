from channels_app.providers.twilio.sms import TwilioSms
from channels_app.providers.twilio.whatsapp import TwilioWhatsApp

__all__ = ["TwilioSms", "TwilioWhatsApp"]
