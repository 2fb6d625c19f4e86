"""The replies with which a person stops and restarts text messages."""

_STOP = frozenset({"STOP", "STOPALL", "UNSUBSCRIBE", "CANCEL", "END", "QUIT", "REVOKE", "OPTOUT"})
_START = frozenset({"START", "UNSTOP", "YES"})


def keyword(text: str, *, carrier: bool) -> str:
    """Whether a whole message means "STOP", "START" or neither.

    Carriers act on all of these words. On WhatsApp, "Cancel" or "Yes" answers a question.
    """
    word = text.strip().upper()
    if not carrier and word not in ("STOP", "UNSUBSCRIBE", "START", "UNSTOP"):
        return ""
    return "STOP" if word in _STOP else "START" if word in _START else ""
