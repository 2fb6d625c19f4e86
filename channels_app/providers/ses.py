"""Email through Amazon SES, with its events by way of an SNS topic."""

import asyncio
import json
from collections.abc import Mapping
from dataclasses import replace
from types import SimpleNamespace
from typing import Any

from django.conf import settings as django_settings
from django.core.mail import EmailMultiAlternatives
from django.http import HttpRequest
from rest_framework import serializers
from yarl import URL

from channels_app import aws, guard, mime
from channels_app.callbacks import Unreadable
from channels_app.errors import BadConfig, SendError
from channels_app.messages import Exchange, Message, Receipt
from channels_app.providers.anymail import DELIVERY_ID, AnymailProvider, AnymailSettings, recipients

_ACCOUNT_ERRORS = {
    "AccountSuspendedException",
    "SendingPausedException",
    "MailFromDomainNotVerifiedException",
    "NotFoundException",
}


class SesSettings(AnymailSettings, aws.AwsSettings):
    configuration_set = serializers.RegexField(
        r"\A[A-Za-z0-9_-]{1,64}\Z",
        required=False,
        error_messages={"invalid": "Enter up to 64 letters, digits, - or _."},
    )
    base_url = aws.endpoint_field("sesv2")


class _Written(EmailMultiAlternatives):
    """Hands Anymail finished bytes: Django's own writer mangles a long List-Unsubscribe."""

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
    max_bytes = 40 * 1024 * 1024

    def __init__(self, settings: Mapping[str, Any]) -> None:
        super().__init__(settings)
        self._aws = aws.Aws("sesv2", settings)

    def backend_options(self) -> dict[str, Any]:
        return {"configuration_set_name": self.settings.get("configuration_set")}

    async def send(self, message: Message, exchange: Exchange) -> Receipt:
        exchange.unsent = True
        params = await self.aside(self._params, message, exchange)
        try:
            large = bool(message.attachments)
            answer = await self._aws.call("SendEmail", params, exchange, large=large)
        except aws.Refused as refusal:
            raise self._explain(refusal) from None
        return Receipt(provider_id=aws.message_id(answer))

    def _params(self, message: Message, exchange: Exchange) -> Any:
        # SES has no metadata, but its events repeat the headers, where Anymail finds this one.
        headers = {**message.headers, "X-Metadata": json.dumps({DELIVERY_ID: message.id})}
        email = mime.build(replace(message, headers=headers), self.sender)
        self.check_size(len(email.content))
        exchange.request_body = email.headers.replace("\r\n", "\n")
        payload = self.payload(
            _Written(email.content, from_email=self.sender.address, **recipients(message))
        )
        payload.finalize_payload()
        return payload.params

    def _explain(self, refusal: aws.Refused) -> SendError:
        # In the sandbox the same words name an unverified recipient, who must not hold the rest.
        named = {word.strip("<>,.") for word in refusal.text.lower().split()}
        unverified = "not verified" in refusal.text and self.sender.address.lower() in named
        if unverified or refusal.code in _ACCOUNT_ERRORS:
            return BadConfig(str(refusal))
        return refusal.usual_meaning()

    def view_options(self) -> dict[str, Any]:
        # Anymail would confirm with the host's credentials, in a region that the caller names.
        return {"auto_confirm_sns_subscriptions": False}

    def events(self, view: Any, request: HttpRequest) -> list[Any]:
        if request.headers["x-amz-sns-message-type"] == "SubscriptionConfirmation":
            asyncio.run(self._confirm(json.loads(request.body)))
        return super().events(view, request)

    async def _confirm(self, notice: Mapping[str, str]) -> None:
        """By the API, in the config's own region. The notice's SubscribeURL is never opened."""
        settings = dict(self.settings)
        # A listed IP stands for all of AWS; one of SES's own host names does not serve SNS.
        if not guard.literal_ip(URL(settings.get("base_url", "")).raw_host or ""):
            settings.pop("base_url", None)
        params = {
            "TopicArn": str(notice["TopicArn"]),
            "Token": str(notice["Token"]),
            "AuthenticateOnUnsubscribe": "true",
        }
        sns = aws.Aws("sns", settings)
        try:
            async with asyncio.timeout(django_settings.TIDINGS_MAX_PROVIDER_SECONDS):
                await sns.call("ConfirmSubscription", params, Exchange())
        except TimeoutError:
            raise Unreadable("The subscription is not confirmed: SNS did not answer.") from None
        except aws.Refused as refusal:
            raise Unreadable(f"SNS did not confirm the subscription: {refusal.code}.") from None
        except SendError as error:
            raise Unreadable(f"The subscription is not confirmed. {error}") from None
        finally:
            await sns.close()

    def status(self, event: Any) -> str | None:
        # Anymail does not know this event, and makes one for every recipient.
        if delay := event.esp_event.get("deliveryDelay"):
            event.description = delay.get("delayType")
            delayed = [entry["emailAddress"] for entry in delay["delayedRecipients"]]
            return "deferred" if event.recipient in delayed else None
        if event.event_type == "complained" and event.description == "not-spam":
            return None
        return super().status(event)

    def suppression(self, event: Any) -> str:
        if event.event_type == "complained":
            return "complaint"
        hard = event.esp_event.get("bounce", {}).get("bounceType") == "Permanent"
        return "hard_bounce" if hard else ""

    async def close(self) -> None:
        await self._aws.close()
