"""Makes a provider's output safe to store: redacts secrets, truncates, and fixes invalid text."""

import json
import re
from base64 import b64encode
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any
from urllib.parse import quote, quote_plus

from django.conf import settings
from rest_framework.serializers import Serializer

from channels_app.errors import SendError
from channels_app.messages import Exchange, Receipt

REDACTED = "[redacted]"
# A shorter secret, such as a header's "2", is redacted only where it is a whole word.
_MIN_SUBSTRING_LENGTH = 6
# The token of "Bearer token", and the path of a URL, are secrets by themselves.
_INNER_SECRET = re.compile(r"(?:\w+ |whsec_|https?://[^/]+/)(\S{8,})")
_WORD = re.compile("[A-Za-z0-9]+")
# For a secret with more words than this, only its long words are searched for.
_MAX_WORDS = 12
_MIN_LONG_WORD_LENGTH = 16


def secrets_in(schema: Serializer[Any], values: Mapping[str, Any]) -> Iterator[str]:
    """Yield every string in the write-only settings, at any depth."""
    for name, field in schema.fields.items():
        value = values.get(name)
        if field.write_only:
            yield from _strings(value)
        elif isinstance(inner := getattr(field, "child", field), Serializer):
            for item in value if isinstance(value, list) else [value or {}]:
                yield from secrets_in(inner, item)


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, Mapping | list | tuple):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from _strings(item)
    elif value and not isinstance(value, bool):
        yield str(value)
        if inner := _INNER_SECRET.fullmatch(str(value)):
            yield inner[1]


def _encoded_patterns(secret: str) -> dict[str, str]:
    """Map each usual encoding of a secret to the regular expression that redacts it."""
    raw = secret.encode(errors="replace")
    escaped = json.dumps(secret)[1:-1]
    plain = {secret, quote(raw), quote(raw, safe=""), quote_plus(raw), b64encode(raw).decode()}
    plain |= {escaped, escaped.replace("/", r"\/"), json.dumps(secret, ensure_ascii=False)[1:-1]}
    found = {text: re.escape(text) for text in plain}
    found |= {t: rf"(?<!\w){found[t]}(?!\w)" for t in plain if len(t) < _MIN_SUBSTRING_LENGTH}
    # Inside longer base64, as in Basic authentication, it has one of three alignments.
    for skip in range(3):
        whole_groups = raw[skip:][: (len(raw) - skip) // 3 * 3]
        if len(text := b64encode(whole_groups).decode()) >= _MIN_SUBSTRING_LENGTH:
            found[text] = rf"[\w+/]{{0,4}}{re.escape(text)}[\w+/=]{{0,4}}"
    return found


def _escaped_patterns(secret: str) -> dict[str, str]:
    """Patterns for a secret's letters and digits, which HTML or double escaping do not change."""
    words = _WORD.findall(secret)
    if len(words) > _MAX_WORDS:
        return {word: word for word in words if len(word) >= _MIN_LONG_WORD_LENGTH}
    if sum(map(len, words)) < _MIN_SUBSTRING_LENGTH:
        return {}
    # Atomic groups prevent backtracking, so no secret can make the search slow.
    rest = "".join(rf"(?>.{{1,32}}?{word})" for word in words[1:])
    return {max(words, key=len): words[0] + rest}


class _Redactor:
    def __init__(self, secrets: Iterable[str]) -> None:
        secrets = list(filter(None, secrets))
        found = {k: v for secret in secrets for k, v in _encoded_patterns(secret).items()}
        # Pairs of a marker and a pattern. A pattern runs only on a text that has its marker.
        self._patterns = sorted(found.items(), key=lambda pair: -len(pair[0]))
        self._patterns += {pair for secret in secrets for pair in _escaped_patterns(secret).items()}
        # A quick first check: most markers share their longest word, and most texts contain none.
        words = {max(_WORD.findall(text), key=len, default=text) for text, _ in self._patterns}
        # Drop words that contain a shorter one. Comparing every pair could stall the sender.
        shortest = sorted(words, key=len)[:32]
        self._key_words = [w for w in words if not any(s in w and s != w for s in shortest)]

    def redact(self, text: str, limit: int) -> str:
        if not self._patterns:
            return text
        max_searched = 16 * limit
        if too_long := len(text) > max_searched:
            # Searching megabytes would block the event loop, and only the start is stored.
            text = text[:max_searched]
        if any(map(text.__contains__, self._key_words)):
            for marker, pattern in self._patterns:
                if marker in text:
                    text = re.sub(pattern, REDACTED, text)
        # Truncating may have left the first part of a secret at the end.
        return text[: -len(self._patterns[0][0])] if too_long else text


_cached_redactor = lru_cache(maxsize=256)(_Redactor)


class Scrubber:
    """Scrubs with one config's secrets. `derived` lists further ones, such as access tokens."""

    def __init__(self, secrets: Iterable[str] = (), reply_secrets: Iterable[str] = ()) -> None:
        secrets, reply_secrets = tuple(secrets), tuple(reply_secrets)
        self._limit: int = settings.TIDINGS_MAX_KEPT_REPLY_BYTES
        self._all_secrets = _Redactor(secrets)
        self._in_replies = Scrubber(secrets + reply_secrets) if reply_secrets else None
        self._long_secrets = _Redactor(s for s in secrets if len(s) >= _MIN_LONG_WORD_LENGTH)

    def text(self, text: str, derived: tuple[str, ...] = ()) -> str:
        if not text:
            return text
        limit = self._limit
        if derived:
            text = _cached_redactor(tuple(derived)).redact(text, limit)
        # Truncate after redacting, or the first part of a secret could remain.
        text = self._all_secrets.redact(text, limit)[:limit].replace("\0", "\ufffd")
        if text.isascii():
            return text
        return text.encode(errors="replace")[:limit].decode(errors="ignore")

    def exchange(self, exchange: Exchange) -> Exchange:
        """Return a scrubbed copy, because a timed-out thread may still write to the original."""
        derived, in_replies = exchange.secrets, self._in_replies or self
        return Exchange(
            self.text(exchange.request, derived),
            self.text(exchange.request_body, derived),
            in_replies.text(exchange.reply, derived),
            in_replies.text(exchange.reply_body, derived),
            unsent=exchange.unsent,
        )

    def receipt(self, receipt: Receipt, derived: tuple[str, ...]) -> Receipt:
        if not (receipt.provider_id or receipt.detail):
            return receipt
        # Callbacks are matched by this id. Keep a short secret in it: that is only a coincidence.
        redacted = self._long_secrets.redact(str(receipt.provider_id), self._limit)
        provider_id = _NO_SECRETS.text(redacted)
        return replace(receipt, provider_id=provider_id, detail=self.text(receipt.detail, derived))

    def error(self, error: SendError, derived: tuple[str, ...] = ()) -> SendError:
        error.args = (self.text(str(error), derived),)
        error.__cause__ = error.__context__ = None
        return error.with_traceback(None)


_NO_SECRETS = Scrubber()
