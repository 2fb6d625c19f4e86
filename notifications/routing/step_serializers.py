"""The serializers of a rule's steps."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from rest_framework import serializers

from channels_app.configs import TenantConfigs, configs_of, sender_refusal
from channels_app.email.mailboxes import domain_of
from channels_app.messages import Channel
from notifications.content.catalogue import template_pins
from notifications.content.liquid import LiquidError, compile_template, compile_value
from notifications.delivery.whatsapp.parameters import WhatsAppParametersSerializer
from notifications.delivery.whatsapp.step_validation import validate_whatsapp_step
from notifications.recipients.email_fields import HeadersField, MailboxField, SenderMixin
from notifications.recipients.local_time import WEEKDAYS
from notifications.rules.steps import MAX_DIGEST_EVENTS
from tenants.api.fields import KeyField, SecondsField, is_liquid
from tenants.api.serializers import Strict

EMAIL_FIELDS = ("from", "reply_to", "headers", "attachments")


class ThrottleSerializer(Strict):
    count = serializers.IntegerField(min_value=1, max_value=1000)
    seconds = SecondsField()


class AtField(serializers.CharField):
    """`09:00`, or with a weekday: `Monday 09:00`, `mon 9:00`, `Mondays at 09:00`."""

    def to_internal_value(self, data: Any) -> str:
        if isinstance(data, dict) and data.keys() <= {"weekday", "time"}:
            data = f"{data.get('weekday') or ''} {data.get('time')}"
        typed = super().to_internal_value(data).lower()
        if parts := re.fullmatch(
            r"(?a)(?:([a-z]{3,9}?)s? +(?:at +)?)?([01]?\d|2[0-3]):([0-5]\d)", typed
        ):
            days = [day for day in WEEKDAYS if day.startswith(parts[1])] if parts[1] else [""]
            if days:
                return f"{days[0]} {parts[2]:0>2}:{parts[3]}".strip()
        raise serializers.ValidationError("Give a time such as 09:00, or Monday 09:00.")


class DigestSerializer(Strict):
    window = SecondsField(required=False)
    at = AtField(required=False)
    key = serializers.CharField(
        max_length=1000,
        required=False,
        allow_blank=True,
        help_text="Liquid, such as {{ data.project }}. Each value gets a digest of its own.",
    )
    max_events = serializers.IntegerField(min_value=1, max_value=MAX_DIGEST_EVENTS, required=False)

    def validate_key(self, source: str) -> str:
        # Taken literally, a bare path would put every event under one key.
        is_path = re.fullmatch(r"(data|event|recipient)\.[\w.]+", source)
        return validate_liquid(compile_value, f"{{{{ {source} }}}}" if is_path else source)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if ("window" in attrs) == ("at" in attrs):
            raise serializers.ValidationError("Give either window or at.")
        return attrs


def validate_liquid(compiler: Callable[[str], object], source: str) -> str:
    try:
        compiler(source)
    except LiquidError as error:
        raise serializers.ValidationError(str(error), code=error.code) from None
    return source


class LiquidMailboxField(MailboxField):
    """A mailbox that may take values from the event, in its name and, if allowed, its address."""

    def __init__(self, *, liquid_address: bool, **options: Any) -> None:
        super().__init__(allow_blank=True, allow_null=True, required=False, **options)
        self.liquid_address = liquid_address

    def to_internal_value(self, data: Any) -> str:
        if not is_liquid(data):
            return super().to_internal_value(data)
        if not self.liquid_address:
            _, bracket, address = data.strip().rpartition("<")
            if not bracket or is_liquid(address):
                message = "Only the name can be Liquid, as in {{ data.name }} <news@example.com>."
                raise serializers.ValidationError(message)
            super().to_internal_value(bracket + address)
        return validate_liquid(compile_template, data.strip())


class StepFields(Strict):
    """What a rule's step and a direct send have in common."""

    channel = serializers.ChoiceField([channel.value for channel in Channel])
    template = KeyField(required=False, allow_null=True)
    config = KeyField(required=False, allow_null=True, allow_blank=True)
    app = serializers.CharField(max_length=100, required=False, allow_blank=True)
    whatsapp_template = KeyField(required=False, allow_null=True)


class StepSerializer(SenderMixin, StepFields):
    sender = LiquidMailboxField(
        liquid_address=False, help_text="Such as Acme <news@example.com>. The name can be Liquid."
    )
    reply_to = LiquidMailboxField(liquid_address=True, help_text="It can be Liquid.")
    headers = HeadersField(
        required=False, allow_null=True, help_text="Such as In-Reply-To. A value can be Liquid."
    )
    attachments = serializers.BooleanField(
        required=False, allow_null=True, help_text="Whether to attach the event's files."
    )
    delay = SecondsField(min_value=0, required=False)
    throttle = ThrottleSerializer(required=False, allow_null=True)
    digest = DigestSerializer(required=False, allow_null=True)
    unless = serializers.ChoiceField(
        ["read", "delivered", "sent"],
        required=False,
        allow_null=True,
        help_text="Skip this step if an earlier one got this far.",
    )
    fallback_after = SecondsField(
        required=False,
        allow_null=True,
        help_text="With unless: sent, stop an earlier step that has been unable to send for this "
        "long, and send this one. By default half the ttl, and at most 5 minutes.",
    )
    parameters = WhatsAppParametersSerializer(required=False, allow_null=True)

    def validate_headers(self, headers: dict[str, str] | None) -> dict[str, str] | None:
        for value in (headers or {}).values():
            validate_liquid(compile_template, value)
        return headers

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        attrs = {name: value for name, value in attrs.items() if value or name not in EMAIL_FIELDS}
        reject_unless_email(attrs, EMAIL_FIELDS)
        if "attachments" in attrs and attrs.get("digest"):
            raise serializers.ValidationError({"attachments": ["A digest cannot carry files."]})
        if attrs.get("fallback_after") and attrs.get("unless") != "sent":
            message = "Only a step with unless: sent is a fallback."
            raise serializers.ValidationError({"fallback_after": [message]})
        return {name: value for name, value in attrs.items() if value not in (None, "")}


def reject_unless_email(attrs: Mapping[str, Any], names: Iterable[str]) -> None:
    if attrs["channel"] != Channel.EMAIL and (given := [name for name in names if attrs.get(name)]):
        raise serializers.ValidationError({given[0]: ["Only an email takes this."]})


def check_references(
    step: Mapping[str, Any], tenant_id: int, version: int, source: str | None = ""
) -> None:
    """Check that the step's template and config exist, so that a typo is reported at once.

    `source` is None for a rule that matches events of any source.
    """
    validate_whatsapp_step(step, tenant_id, version)
    template, config, channel = step.get("template"), step.get("config"), step["channel"]
    if template and template not in template_pins(tenant_id, version):
        message = f"There is no template called {template}."
        raise serializers.ValidationError({"template": [message]})
    if config and not configs_of(tenant_id, version).for_message(channel, "", "", config):
        message = f"There is no active {channel} config called {config}."
        raise serializers.ValidationError({"config": [message]})
    if step.get("from"):
        _check_sender(step, configs_of(tenant_id, version), source)


def _check_sender(step: Mapping[str, Any], configs: TenantConfigs, source: str | None) -> None:
    """If there is no config at all, the delivery fails instead, and can be replayed later."""
    domain, app, named = domain_of(step["from"]), step.get("app", ""), step.get("config") or ""
    sources = (
        {"", *(each.source for each in configs.by_id.values())} if source is None else {source}
    )
    in_scope = [each for each in sources if configs.for_message(Channel.EMAIL, each, app, named)]
    if in_scope and not any(
        configs.for_message(Channel.EMAIL, each, app, named, domain) for each in in_scope
    ):
        raise serializers.ValidationError({"from": [sender_refusal(domain, named)]})
