"""SMS through any HTTP gateway: the settings describe the request and how to parse the reply."""

import html
import json
import re
from collections.abc import Callable, Iterable, Mapping
from fnmatch import fnmatchcase
from typing import Any, ClassVar
from urllib.parse import quote, quote_plus

from rest_framework import serializers

from channels_app import errors
from channels_app.guard import UrlField
from channels_app.http import HttpProvider, Reply, Request, status_error
from channels_app.messages import Channel, Exchange, Message, Receipt
from channels_app.providers.base import regex_field
from channels_app.providers.webhook import validate_headers
from tenants import jsontext
from tenants.api.serializers import Strict
from tenants.secret_names import is_secret_name

MAX_FIELD_LENGTH = 500
MAX_SECRETS = 50
ERRORS: dict[str, Callable[[str], errors.SendError]] = {
    "temporary": errors.Temporary,
    "throttled": errors.Throttled,
    "bad_content": errors.BadContent,
    "refused": errors.Refused,
    "bad_recipient": errors.BadRecipient,
    "stop": lambda detail: errors.BadRecipient(detail, suppress="stop"),
    "bad_config": errors.BadConfig,
}
_PLACEHOLDER = re.compile(r"\{\{([^{}]*)\}\}")
# A name and its value in a query, a form, a JSON string, or an XML attribute or element.
_NAMED_VALUE = re.compile(r"""(?<![\w/.-])([\w.-]++)(?:"\s*+:\s*+"|=["']?|>)([^"'&<]*+)""")


def _fill(template: str, values: Mapping[str, str], escape: Callable[[str], str]) -> str:
    """Fill in one pass, so no value is read as a template. An unknown name raises KeyError."""
    return _PLACEHOLDER.sub(lambda found: escape(values[found[1].strip()]), template)


def _escape_url(value: str) -> str:
    return quote(value, safe="")


def _escape_path(value: str) -> str:
    if value in (".", ".."):
        raise errors.BadContent(f"{value!r} cannot be sent in a URL's path.")
    return _escape_url(value)


def _check_header(value: str) -> str:
    if not (value.isascii() and value.isprintable()):
        raise errors.BadContent("Only one line of ASCII can be sent in a header.")
    return value


def _escape_json(value: str) -> str:
    return json.dumps(value, ensure_ascii=False)[1:-1]


# The content type and escape function of each body format.
BODY_FORMATS: dict[str, tuple[str, Callable[[str], str]]] = {
    "json": ("application/json", _escape_json),
    "form": ("application/x-www-form-urlencoded", quote_plus),
    "xml": ("application/xml; charset=utf-8", html.escape),
}


def _placeholder_values(
    settings: Mapping[str, Any], to: str, text: str, delivery_id: str
) -> dict[str, str]:
    secrets = {f"secrets.{name}": value for name, value in settings.get("secrets", {}).items()}
    return {"to": to, "to_digits": to.removeprefix("+"), "text": text, "id": delivery_id, **secrets}


def _build_url(settings: Mapping[str, Any], values: Mapping[str, str]) -> str:
    """Fill in the URL. `path` starts with a slash, so no value can change the host."""
    if "path" not in settings:
        return str(settings["base_url"])
    path, separator, query = settings["path"].partition("?")
    filled = _fill(path, values, _escape_path) + separator + _fill(query, values, _escape_url)
    return f"{settings['base_url'].rstrip('/')}{filled}"


def _build_headers(settings: Mapping[str, Any], values: Mapping[str, str]) -> dict[str, str]:
    return {k: _fill(v, values, _check_header) for k, v in settings.get("headers", {}).items()}


def _build_body(settings: Mapping[str, Any], values: Mapping[str, str]) -> str:
    return _fill(settings.get("body", ""), values, BODY_FORMATS[settings["format"]][1])


def _reject_credentials(values: Iterable[tuple[str, str]]) -> None:
    """Viewers can read every setting but `secrets`, so no other may hold a credential."""
    for name, value in values:
        if value.strip() and "{{" not in value and (name.lower() == "key" or is_secret_name(name)):
            raise serializers.ValidationError(
                f"{name} looks like a credential, and anyone who can view this config could read "
                "it here. Put its value in secrets, and write {{ secrets.NAME }} in its place."
            )


def _optional_text(max_length: int = 200, **options: Any) -> serializers.CharField:
    return serializers.CharField(max_length=max_length, required=False, **options)


class GatewaySettings(Strict):
    method = serializers.ChoiceField(["POST", "GET", "PUT"], default="POST")
    base_url = UrlField()
    path = regex_field(
        r"^/[^#\x00-\x1f]*\Z",
        "Start with /, and use no # or control character.",
        max_length=2048,
        required=False,
    )
    headers = serializers.DictField(
        child=serializers.CharField(), required=False, validators=[validate_headers]
    )
    format = serializers.ChoiceField(list(BODY_FORMATS), default="json")
    body = _optional_text(10_000)
    secrets = serializers.DictField(
        child=serializers.CharField(max_length=4096), required=False, write_only=True
    )
    code_field = _optional_text()
    success_codes = serializers.ListField(child=_optional_text(), max_length=50, required=False)
    error_codes = serializers.DictField(child=serializers.ChoiceField(list(ERRORS)), required=False)
    detail_field = _optional_text()
    id_field = _optional_text()
    id_after = _optional_text(trim_whitespace=False)

    def validate_secrets(self, secrets: dict[str, str]) -> dict[str, str]:
        if len(secrets) > MAX_SECRETS:
            raise serializers.ValidationError(f"Give at most {MAX_SECRETS} secrets.")
        return secrets

    def validate_base_url(self, url: str) -> str:
        if set(url) & set("{}?#"):
            raise serializers.ValidationError("Put placeholders and the query in path.")
        return url

    def validate_path(self, path: str) -> str:
        _reject_credentials(_NAMED_VALUE.findall(path))
        return path

    def validate_headers(self, headers: dict[str, str]) -> dict[str, str]:
        _reject_credentials(headers.items())
        return headers

    def validate_body(self, body: str) -> str:
        _reject_credentials(_NAMED_VALUE.findall(body))
        return body

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        # "x" is valid JSON only inside a string, the one place where escaping makes a value safe.
        values = _placeholder_values(attrs, "x", "x", "x")
        builders = {"path": _build_url, "headers": _build_headers, "body": _build_body}
        for name, build in builders.items():
            try:
                build(attrs, values)
            except KeyError as error:
                message = f"There is no placeholder {error}. Use {', '.join(values)}."
                raise serializers.ValidationError({name: message}) from None
            except errors.BadContent as error:
                raise serializers.ValidationError({name: str(error)}) from None
        if "body" in attrs:
            self._check_body(attrs, _build_body(attrs, values))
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


def _reply_field(reply: Reply, field: str | None) -> str:
    """The value at a dotted path such as messages.0.id; with no path, the reply's own text."""
    if not field:
        return reply.text.strip()[:MAX_FIELD_LENGTH]
    try:
        value = jsontext.loads(reply.body)
        for part in field.split("."):
            value = value[int(part) if isinstance(value, list) else part]
    except (LookupError, TypeError, ValueError, RecursionError):
        return ""
    if value is None:
        return ""
    return (value if isinstance(value, str) else jsontext.dumps(value))[:MAX_FIELD_LENGTH]


def _matches(code: str, pattern: str) -> bool:
    """Whether the code matches the pattern, in which only * is a wildcard."""
    return fnmatchcase(code, pattern.replace("[", "[[]").replace("?", "[?]"))


class Gateway(HttpProvider):
    name = "http"
    channel = Channel.SMS
    settings_schema: ClassVar[type[Strict]] = GatewaySettings

    async def request(self, message: Message, exchange: Exchange) -> Request:
        settings = self.settings
        values = _placeholder_values(settings, message.address, message.text, message.id)
        url, body = _build_url(settings, values), _build_body(settings, values)
        if settings["format"] == "xml":
            # The sender redacts a secret's JSON and URL encodings, but not its XML encoding.
            exchange.secrets = tuple(map(html.escape, settings.get("secrets", {}).values()))
        # A filled URL or header is never recorded: for a sensitive event, only bodies are dropped.
        return Request(
            url,
            settings["method"],
            headers={"Content-Type": BODY_FORMATS[settings["format"]][0]} if body else {},
            credentials=_build_headers(settings, values),
            body=body.encode() or None,
            redact_url="{{" in settings.get("path", ""),
        )

    def receipt(self, reply: Reply) -> Receipt:
        code, success_codes = self._reply_code(reply), self.settings.get("success_codes")
        is_success = any(_matches(code, pattern) for pattern in success_codes or ())
        if not is_success and (error := self._configured_error(reply)):
            raise error
        if is_success or not success_codes:
            return Receipt(provider_id=self._provider_id(reply))
        if not code:
            raise errors.OutcomeUnknown("The gateway returned no code.")
        raise errors.Temporary(f"The gateway returned {self._describe(reply)}")

    def explain(self, reply: Reply) -> errors.SendError:
        return self._configured_error(reply) or status_error(reply, self._describe(reply))

    def _reply_code(self, reply: Reply) -> str:
        return _reply_field(reply, self.settings.get("code_field"))

    def _describe(self, reply: Reply) -> str:
        field = self.settings.get("detail_field")
        detail = field and _reply_field(reply, field)
        return ": ".join(filter(None, [self._reply_code(reply), detail]))

    def _configured_error(self, reply: Reply) -> errors.SendError | None:
        code = self._reply_code(reply)
        for pattern, error_name in self.settings.get("error_codes", {}).items():
            if code and _matches(code, pattern):
                error = ERRORS[error_name](f"The gateway returned {self._describe(reply)}")
                if isinstance(error, errors.Throttled):
                    error.retry_after = reply.retry_after
                return error
        return None

    def _provider_id(self, reply: Reply) -> str:
        field, after = self.settings.get("id_field"), self.settings.get("id_after")
        if after:
            return _reply_field(reply, field).partition(after)[2].strip()
        return _reply_field(reply, field) if field else ""
