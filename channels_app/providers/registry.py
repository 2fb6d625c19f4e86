"""Lists the provider classes: the built-in ones, and those named in TIDINGS_PROVIDERS."""

from functools import cache

from django.conf import settings
from django.utils.module_loading import import_string

from channels_app.messages import Channel
from channels_app.providers.base import Provider
from channels_app.providers.capture import Capture

_BUILT_IN = [
    "discord.Discord",
    "fcm.Fcm",
    "gateway.Gateway",
    "graph.Graph",
    "mailgun.Mailgun",
    "msegat.Msegat",
    "postmark.Postmark",
    "sendgrid.SendGrid",
    "ses.Ses",
    "slack.Slack",
    "smtp.Smtp",
    "sns.Sns",
    "teams.Teams",
    "meta.provider.Meta",
    "t2.T2",
    "twilio.sms.TwilioSms",
    "twilio.whatsapp.TwilioWhatsApp",
    "webhook.Webhook",
]


@cache
def providers() -> dict[tuple[str, str], type[Provider]]:
    """Every provider class, by channel and name."""
    paths = [f"channels_app.providers.{path}" for path in _BUILT_IN] + settings.TIDINGS_PROVIDERS
    return {
        **{(cls.channel, cls.name): cls for cls in map(import_string, paths)},
        **{(channel, Capture.name): Capture for channel in Channel},
    }
