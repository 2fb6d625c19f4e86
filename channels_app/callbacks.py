"""What providers need to parse a callback (a vendor's request to us): results, errors, keywords."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from channels_app.messages import Receipt


class Keyword(StrEnum):
    STOP = "stop"
    START = "start"
    STOP_MARKETING = "stop_marketing"
    START_MARKETING = "start_marketing"

    @property
    def is_marketing(self) -> bool:
        return self in (Keyword.STOP_MARKETING, Keyword.START_MARKETING)


_KEYWORDS = {
    **dict.fromkeys(("STOP", "STOPALL", "UNSUBSCRIBE", "OPTOUT"), Keyword.STOP),
    **dict.fromkeys(("START", "UNSTOP"), Keyword.START),
}
# SMS carriers act on these too. On WhatsApp, "Cancel" or "Yes" may answer a question.
_CARRIER_KEYWORDS = {
    **dict.fromkeys(("CANCEL", "END", "QUIT", "REVOKE"), Keyword.STOP),
    "YES": Keyword.START,
}
# The labels of WhatsApp's own opt-out buttons.
_WHATSAPP_KEYWORDS = {
    "STOPPROMOTIONS": Keyword.STOP_MARKETING,
    "RESUMEPROMOTIONS": Keyword.START_MARKETING,
}


class UnverifiedCallback(Exception):
    """The callback does not prove that it knows the config's secret, or the config has none."""

    def __init__(self, detail: str, *, challenge: str = "") -> None:
        super().__init__(detail)
        # A WWW-Authenticate value, for vendors that send credentials only when asked.
        self.challenge = challenge


class MalformedCallback(Exception):
    """The callback is authentic, but its body is not what the vendor documents."""


@dataclass(frozen=True, slots=True)
class TemplateStatus:
    """The provider's review decision on a WhatsApp template."""

    provider_id: str
    name: str
    language: str
    status: str
    reason: str = ""
    # In lower case. Empty if the provider did not say.
    category: str = ""


@dataclass(frozen=True, slots=True)
class KeywordReply:
    """A person's request to stop or restart messages."""

    keyword: Keyword
    # Empty if WhatsApp hides the number. The two other fields may then identify the person.
    address: str
    user_id: str = ""
    # The provider's id of our message that they replied to.
    quoted_id: str = ""


@dataclass(frozen=True, slots=True)
class ParsedCallback:
    receipts: Sequence[Receipt] = ()
    # Oldest first.
    replies: Sequence[KeywordReply] = ()
    # The phone number of each WhatsApp user id that came with one.
    contacts: Mapping[str, str] = field(default_factory=dict)
    templates: Sequence[TemplateStatus] = ()
    # The new category of each template, by the provider's id.
    categories: Mapping[str, str] = field(default_factory=dict)
    # The body of the 200 response that the vendor expects.
    reply: str = ""
    content_type: str = "text/plain"


def parse_keyword(text: str, *, carrier: bool) -> Keyword | None:
    """The keyword that is the whole message, if any. Case, spaces and punctuation do not matter."""
    word = "".join(filter(str.isalnum, text)).upper()
    if not carrier:
        return _KEYWORDS.get(word) or _WHATSAPP_KEYWORDS.get(word)
    # These are everyday words, so they count only as a carrier would take them.
    return _KEYWORDS.get(word) or _CARRIER_KEYWORDS.get(text.strip().upper())
