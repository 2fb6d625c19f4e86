"""Email through Amazon SES, whose delivery events arrive through an SNS topic."""

import asyncio
import json
from collections.abc import Mapping
from dataclasses import replace
from types import SimpleNamespace
from typing import Any

from django.conf import settings as django_settings
from django.core.mail import EmailMultiAlternatives
from django.http import HttpRequest
from yarl import URL

from channels_app.callbacks import MalformedCallback
from channels_app.email import mime
from channels_app.email.mailboxes import Mailbox
from channels_app.errors import BadConfig, SendError
from channels_app.messages import Exchange, Message, Receipt
from channels_app.providers.anymail import (
    DELIVERY_ID,
    SECRET_STEP,
    AnymailProvider,
    AnymailSettings,
    to_cc_bcc,
)
from channels_app.providers.base import check_email_size, regex_field
from channels_app.providers.smtp_replies import is_unverified_sender
from channels_app.transport import aws
from channels_app.transport.addresses import literal_ip

_NOT_CONFIRMED = "The subscription is not confirmed"
_BAD_CONFIG_CODES = {"AccountSuspendedException", "SendingPausedException", "NotFoundException"}


class SesSettings(AnymailSettings, aws.AwsSettings):
    configuration_set = regex_field(
        r"\A[A-Za-z0-9_-]{1,64}\Z", "Enter up to 64 letters, digits, - or _.", required=False
    )
    base_url = aws.endpoint_field("sesv2")


class _EncodedEmail(EmailMultiAlternatives):
    """Gives Anymail encoded bytes, because Django's encoder corrupts a long List-Unsubscribe."""

    def __init__(self, content: bytes, **fields: Any) -> None:
        super().__init__(**fields)
        self._content = content

    def message(self, **options: Any) -> Any:
        return SimpleNamespace(walk=tuple, as_bytes=lambda: self._content)


class Ses(AnymailProvider):
    name = "ses"
    settings_schema = SesSettings
    backend_path = "anymail.backends.amazon_ses.EmailBackend"
    view_path = "anymail.webhooks.amazon_ses.AmazonSESTrackingWebhookView"
    max_email_bytes = 40 * 1024 * 1024
    setup_steps = (
        SECRET_STEP,
        "In Amazon SNS, create a standard topic in this config's region.",
        "In SES, add the topic to a configuration set as an event destination, for deliveries,"
        " delivery delays, bounces, complaints and rejects. Save the set's name in this config.",
        "Allow this config's IAM user sns:ConfirmSubscription.",
        "Subscribe the URL to the topic by HTTPS, with raw message delivery off. Tidings"
        " confirms the subscription, which is the first call.",
    )

    def __init__(self, settings: Mapping[str, Any]) -> None:
        super().__init__(settings)
        self._aws = aws.AwsClient("sesv2", settings)

    def backend_options(self) -> dict[str, Any]:
        return {"configuration_set_name": self.settings.get("configuration_set")}

    async def send_as(self, sender: Mailbox, message: Message, exchange: Exchange) -> Receipt:
        params = await self.run_encoder(self._encode, message, sender, exchange)
        try:
            response = await self._aws.call("SendEmail", params, exchange, large=message.has_files)
        except aws.AwsError as error:
            raise self._explain(error, sender) from None
        return Receipt(provider_id=aws.message_id(response))

    def _encode(self, message: Message, sender: Mailbox, exchange: Exchange) -> Any:
        # SES has no metadata, but its events repeat the headers, where Anymail finds this one.
        headers = {**message.headers, "X-Metadata": json.dumps({DELIVERY_ID: message.id})}
        email = mime.build(replace(message, headers=headers), sender)
        check_email_size(len(email.content), self.max_email_bytes, self.name)
        exchange.request_body = email.headers.replace("\r\n", "\n")
        encoded = _EncodedEmail(email.content, from_email=sender.address, **to_cc_bcc(message))
        payload = self.build_payload(encoded)
        payload.finalize_payload()
        return payload.params

    def _explain(self, error: aws.AwsError, sender: Mailbox) -> SendError:
        is_unverified = error.code == "MailFromDomainNotVerifiedException"
        if is_unverified or is_unverified_sender(error.text, sender.address):
            return BadConfig(str(error), is_about_sender=True)
        if error.code in _BAD_CONFIG_CODES:
            return BadConfig(str(error))
        return error.as_send_error()

    def view_options(self) -> dict[str, Any]:
        # Anymail would confirm with the host's credentials, in a region that the caller names.
        return {"auto_confirm_sns_subscriptions": False}

    def parse_events(self, view: Any, request: HttpRequest) -> list[Any]:
        if request.headers["x-amz-sns-message-type"] == "SubscriptionConfirmation":
            asyncio.run(self._confirm_subscription(json.loads(request.body)))
        return super().parse_events(view, request)

    async def _confirm_subscription(self, notification: Mapping[str, str]) -> None:
        """Confirm through the SNS API in the config's own region. SubscribeURL is never opened."""
        settings = dict(self.settings)
        # An allowed IP address serves every AWS service, but an SES host name does not serve SNS.
        if not literal_ip(URL(settings.get("base_url", "")).raw_host or ""):
            settings.pop("base_url", None)
        params = {
            "TopicArn": str(notification["TopicArn"]),
            "Token": str(notification["Token"]),
            "AuthenticateOnUnsubscribe": "true",
        }
        sns = aws.AwsClient("sns", settings)
        try:
            async with asyncio.timeout(django_settings.TIDINGS_MAX_PROVIDER_SECONDS):
                await sns.call("ConfirmSubscription", params, Exchange())
        except TimeoutError:
            raise MalformedCallback(f"{_NOT_CONFIRMED}: SNS did not answer.") from None
        except aws.AwsError as error:
            raise MalformedCallback(f"{_NOT_CONFIRMED}: SNS returned {error.code}.") from None
        except SendError as error:
            raise MalformedCallback(f"{_NOT_CONFIRMED}. {error}") from None
        finally:
            await sns.close()

    def receipt_status(self, event: Any) -> str | None:
        # Anymail does not support delay events, and creates one for every recipient.
        if delay := event.esp_event.get("deliveryDelay"):
            event.description = delay.get("delayType")
            delayed = [entry["emailAddress"] for entry in delay["delayedRecipients"]]
            return "deferred" if event.recipient in delayed else None
        if event.event_type == "complained" and event.description == "not-spam":
            return None
        return super().receipt_status(event)

    def suppression_reason(self, event: Any) -> str:
        if event.event_type == "complained":
            return "complaint"
        hard = event.esp_event.get("bounce", {}).get("bounceType") == "Permanent"
        return "hard_bounce" if hard else ""

    async def close(self) -> None:
        await self._aws.close()
