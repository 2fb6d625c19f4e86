"""Recognises the names under which secrets are usually kept, such as `client_secret`."""

import re

_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|[^A-Za-z]+")
# Searched for in a name's lower-case words. `key` and `code` alone are usually not secrets.
_SECRET_NAME = re.compile(
    r"(secret|token|credential|cookie|pass ?(word|phrase|code)|passwd|authori[sz]ation|signature"
    r"|(api|access|account|auth|client|encryption|master|private|secret|session|signing) ?key"
    r"|(card|\bcc|social ?security) ?(number|num|no)|security ?code"
    r"|\b(bearer|cvc|cvv|dsn|jwt|pwd|ssn|connection string))s?\b"
    r"|\b(auth|pan|pass|pin|(credit|debit) ?card)$"
)


def is_secret_name(name: str) -> bool:
    return bool(_SECRET_NAME.search(_WORD_BREAK.sub(" ", name).strip().lower()))
