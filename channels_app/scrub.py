"""Makes what a provider reports fit to store: no secrets, bounded, and valid text."""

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
# Anything shorter, such as a header's "2", is removed only where it stands as a word.
_DISTINCTIVE = 6
# The token of "Bearer token", and the path of a URL, are secrets by themselves.
_INNER = re.compile(r"(?:\w+ |whsec_|https?://[^/]+/)(\S{8,})")
_WORD = re.compile("[A-Za-z0-9]+")
# A secret of more words than this is looked for by its long words alone.
_MOST_WORDS = 12
_LONG_WORD = 16


def secrets_in(schema: Serializer[Any], values: Mapping[str, Any]) -> Iterator[str]:
    """Every string in a write-only setting, however deep."""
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
        if inner := _INNER.fullmatch(str(value)):
            yield inner[1]


def _spellings(secret: str) -> dict[str, str]:
    """The ways a secret may be written, each with the pattern that removes it."""
    raw = secret.encode(errors="replace")
    escaped = json.dumps(secret)[1:-1]
    plain = {secret, quote(raw), quote(raw, safe=""), quote_plus(raw), b64encode(raw).decode()}
    plain |= {escaped, escaped.replace("/", r"\/"), json.dumps(secret, ensure_ascii=False)[1:-1]}
    found = {
        text: re.escape(text) if len(text) >= _DISTINCTIVE else rf"(?<!\w){re.escape(text)}(?!\w)"
        for text in plain
    }
    # Inside longer base64, as in Basic authentication, it has one of three alignments.
    for skip in range(3):
        whole_groups = raw[skip:][: (len(raw) - skip) // 3 * 3]
        if len(text := b64encode(whole_groups).decode()) >= _DISTINCTIVE:
            found[text] = rf"[\w+/]{{0,4}}{re.escape(text)}[\w+/=]{{0,4}}"
    return found


def _escapings(secret: str) -> dict[str, str]:
    """Escaping, as HTML or twice over, leaves letters and digits. Look for those, in order."""
    words = _WORD.findall(secret)
    if len(words) > _MOST_WORDS:
        return {word: word for word in words if len(word) >= _LONG_WORD}
    if sum(map(len, words)) < _DISTINCTIVE:
        return {}
    # Atomic, so that no secret makes the search slow.
    rest = "".join(rf"(?>.{{1,32}}?{word})" for word in words[1:])
    return {max(words, key=len): words[0] + rest}


class _Remover:
    def __init__(self, secrets: Iterable[str]) -> None:
        secrets = list(filter(None, secrets))
        found = {k: v for secret in secrets for k, v in _spellings(secret).items()}
        self._spellings = sorted(found.items(), key=lambda pair: -len(pair[0]))
        self._spellings += {pair for secret in secrets for pair in _escapings(secret).items()}
        # Most spellings share their longest word, and most texts hold none.
        words = {max(_WORD.findall(text), key=len, default=text) for text, _ in self._spellings}
        # Only against the shortest: comparing every pair would let long secrets stall the sender.
        shortest = sorted(words, key=len)[:32]
        self._signs = [w for w in words if not any(s in w and s != w for s in shortest)]

    def remove(self, text: str, limit: int) -> str:
        if not self._spellings:
            return text
        searched = 16 * limit
        if too_long := len(text) > searched:
            # Megabytes would hold up the loop, and only their start is kept.
            text = text[:searched]
        if any(map(text.__contains__, self._signs)):
            for spelling, pattern in self._spellings:
                if spelling in text:
                    text = re.sub(pattern, REDACTED, text)
        # That cut may have halved a secret.
        return text[: -len(self._spellings[0][0])] if too_long else text


_derived = lru_cache(maxsize=256)(_Remover)


class Scrubber:
    """Knows one config's secrets."""

    def __init__(self, secrets: Iterable[str] = ()) -> None:
        secrets = tuple(secrets)
        self._own = _Remover(secrets)
        self._long = _Remover(each for each in secrets if len(each) >= _LONG_WORD)

    def text(self, text: str, derived: tuple[str, ...] = ()) -> str:
        if not text:
            return text
        limit = settings.TIDINGS_MAX_KEPT_REPLY_BYTES
        if derived:
            text = _derived(tuple(derived)).remove(text, limit)
        # Cut last, or the first half of a secret could stay.
        text = self._own.remove(text, limit)[:limit].replace("\0", "\ufffd")
        if text.isascii():
            return text
        return text.encode(errors="replace")[:limit].decode(errors="ignore")

    def exchange(self, exchange: Exchange) -> Exchange:
        """A copy, since a thread that ran out of time may still write to the original."""
        derived = exchange.secrets
        return Exchange(
            self.text(exchange.request, derived),
            self.text(exchange.request_body, derived),
            self.text(exchange.reply, derived),
            self.text(exchange.reply_body, derived),
            unsent=exchange.unsent,
        )

    def receipt(self, receipt: Receipt, derived: tuple[str, ...]) -> Receipt:
        if not (receipt.provider_id or receipt.detail):
            return receipt
        # The id must stay as the vendor gave it, for its callbacks to match, if it is no echo.
        limit = settings.TIDINGS_MAX_KEPT_REPLY_BYTES
        provider_id = _NO_SECRETS.text(self._long.remove(str(receipt.provider_id), limit))
        return replace(receipt, provider_id=provider_id, detail=self.text(receipt.detail, derived))

    def error(self, error: SendError, derived: tuple[str, ...] = ()) -> SendError:
        error.args = (self.text(str(error), derived),)
        error.__cause__ = error.__context__ = None
        return error.with_traceback(None)


_NO_SECRETS = Scrubber()
