"""SMS through any HTTP gateway: the settings say what to ask, and how to read the answer."""

import html
import json
from collections.abc import Callable, Mapping
from fnmatch import fnmatchcase
from typing import Any, ClassVar

from rest_framework import serializers

from channels_app import errors
from channels_app.guard import UrlField
from channels_app.http import HttpProvider, Reply, Request, status_error
from channels_app.messages import Channel, Exchange, Message, Receipt
from channels_app.placeholders import FORMATS, fill, in_header, in_path, in_url
from channels_app.providers.webhook import validate_headers
from tenants import jsontext
from tenants.api.serializers import Strict

MAX_VALUE = 500
MAX_SECRETS = 50
ERRORS: dict[str, Callable[[str], errors.SendError]] = {
    "temporary": errors.Temporary,
    "throttled": errors.Throttled,
    "bad_content": errors.BadContent,
    "bad_recipient": errors.BadRecipient,
    "stop": lambda detail: errors.BadRecipient(detail, suppress="stop"),
    "bad_config": errors.BadConfig,
}


def _values(settings: Mapping[str, Any], to: str, text: str, delivery_id: str) -> dict[str, str]:
    secrets = {f"secrets.{name}": value for name, value in settings.get("secrets", {}).items()}
    return {"to": to, "to_digits": to.removeprefix("+"), "text": text, "id": delivery_id, **secrets}


def _url(settings: Mapping[str, Any], values: Mapping[str, str]) -> str:
    """`path` starts with a slash, so no value can reach the host."""
    if "path" not in settings:
        return str(settings["base_url"])
    path, mark, query = settings["path"].partition("?")
    filled = fill(path, values, in_path) + mark + fill(query, values, in_url)
    return f"{settings['base_url'].rstrip('/')}{filled}"


def _headers(settings: Mapping[str, Any], values: Mapping[str, str]) -> dict[str, str]:
    return {k: fill(v, values, in_header) for k, v in settings.get("headers", {}).items()}


def _body(settings: Mapping[str, Any], values: Mapping[str, str]) -> str:
    return fill(settings.get("body", ""), values, FORMATS[settings["format"]][1])


def _optional(max_length: int = 200, **options: Any) -> serializers.CharField:
    return serializers.CharField(max_length=max_length, required=False, **options)


class GatewaySettings(Strict):
    method = serializers.ChoiceField(["POST", "GET", "PUT"], default="POST")
    base_url = UrlField()
    path = serializers.RegexField(
        r"^/[^#\x00-\x1f]*\Z",
        max_length=2048,
        required=False,
        error_messages={"invalid": "Start with /, and use no # or control character."},
    )
    headers = serializers.DictField(
        child=serializers.CharField(), required=False, validators=[validate_headers]
    )
    format = serializers.ChoiceField(list(FORMATS), default="json")
    body = _optional(10_000)
    secrets = serializers.DictField(
        child=serializers.CharField(max_length=4096), required=False, write_only=True
    )
    code_field = _optional()
    success_codes = serializers.ListField(child=_optional(), max_length=50, required=False)
    error_codes = serializers.DictField(child=serializers.ChoiceField(list(ERRORS)), required=False)
    detail_field = _optional()
    id_field = _optional()
    id_after = _optional(trim_whitespace=False)

    def validate_secrets(self, secrets: dict[str, str]) -> dict[str, str]:
        if len(secrets) > MAX_SECRETS:
            raise serializers.ValidationError(f"Give at most {MAX_SECRETS} secrets.")
        return secrets

    def validate_base_url(self, url: str) -> str:
        if set(url) & set("{}?#"):
            raise serializers.ValidationError("Put placeholders and the query in path.")
        return url

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        # "x" is valid JSON only inside a string, the one place where escaping makes a value safe.
        values = _values(attrs, "x", "x", "x")
        for name, build in (("path", _url), ("headers", _headers), ("body", _body)):
            try:
                build(attrs, values)
            except KeyError as error:
                message = f"There is no placeholder {error}. Use {', '.join(values)}."
                raise serializers.ValidationError({name: message}) from None
            except errors.BadContent as error:
                raise serializers.ValidationError({name: str(error)}) from None
        if "body" in attrs:
            self._check_body(attrs, _body(attrs, values))
        if "code_field" in attrs and not attrs.get("success_codes"):
            raise serializers.ValidationError({"success_codes": "Say which codes mean success."})
        return attrs

    def _check_body(self, attrs: Mapping[str, Any], sample: str) -> None:
        if attrs["method"] == "GET":
            raise serializers.ValidationError({"body": "A GET has no body."})
        try:
            if attrs["format"] == "json":
                json.loads(sample)
        except (ValueError, RecursionError):
            message = "This is not JSON with each placeholder inside quotes."
            raise serializers.ValidationError({"body": message}) from None


def _read(reply: Reply, field: str | None) -> str:
    """The value at a dotted path such as messages.0.id; with no path, the reply's own text."""
    if not field:
        return reply.text.strip()[:MAX_VALUE]
    try:
        value = jsontext.loads(reply.body)
        for step in field.split("."):
            value = value[int(step) if isinstance(value, list) else step]
    except (LookupError, TypeError, ValueError, RecursionError):
        return ""
    if value is None:
        return ""
    return (value if isinstance(value, str) else jsontext.dumps(value))[:MAX_VALUE]


def _matches(code: str, pattern: str) -> bool:
    """Only * is special."""
    return fnmatchcase(code, pattern.replace("[", "[[]").replace("?", "[?]"))


class Gateway(HttpProvider):
    name = "http"
    channel = Channel.SMS
    settings_schema: ClassVar[type[Strict]] = GatewaySettings

    async def request(self, message: Message, exchange: Exchange) -> Request:
        settings = self.settings
        values = _values(settings, message.address, message.text, message.id)
        url, body = _url(settings, values), _body(settings, values)
        if settings["format"] == "xml":
            # The sender knows a secret's spelling in JSON and URLs, but not this one.
            exchange.secrets = tuple(map(html.escape, settings.get("secrets", {}).values()))
        # A sensitive event's record drops only bodies, so a filled URL or header is never recorded.
        return Request(
            url,
            settings["method"],
            headers={"Content-Type": FORMATS[settings["format"]][0]} if body else {},
            credentials=_headers(settings, values),
            body=body.encode() or None,
            hide_url="{{" in settings.get("path", ""),
        )

    def receipt(self, reply: Reply) -> Receipt:
        code = self._code(reply)
        successes = self.settings.get("success_codes")
        if any(_matches(code, pattern) for pattern in successes or ()):
            return Receipt(provider_id=self._id(reply))
        if error := self._listed_error(reply):
            raise error
        if not successes:
            return Receipt(provider_id=self._id(reply))
        if not code:
            raise errors.OutcomeUnknown("The gateway answered without a code.")
        raise errors.Temporary(f"The gateway answered {self._said(reply)}")

    def explain(self, reply: Reply) -> errors.SendError:
        return self._listed_error(reply) or status_error(reply, self._said(reply))

    def _code(self, reply: Reply) -> str:
        return _read(reply, self.settings.get("code_field"))

    def _said(self, reply: Reply) -> str:
        field = self.settings.get("detail_field")
        return ": ".join(filter(None, [self._code(reply), field and _read(reply, field)]))

    def _listed_error(self, reply: Reply) -> errors.SendError | None:
        code = self._code(reply)
        for pattern, kind in self.settings.get("error_codes", {}).items():
            if code and _matches(code, pattern):
                error = ERRORS[kind](f"The gateway answered {self._said(reply)}")
                if isinstance(error, errors.Throttled):
                    error.retry_after = reply.retry_after
                return error
        return None

    def _id(self, reply: Reply) -> str:
        field, after = self.settings.get("id_field"), self.settings.get("id_after")
        if after:
            return _read(reply, field).partition(after)[2].strip()
        return _read(reply, field) if field else ""
