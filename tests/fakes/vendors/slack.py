from functools import partial

from channels_app.errors import BadContent, BadRecipient, Refused
from tests.fakes.http import Answer
from tests.fakes.vendors.base import ADDRESS, MESSAGE, Case, HttpVendor, known

TOKEN = "sl4ckT0kenOfTwentyFourCh"
PATH = f"/services/T01/B02/{TOKEN}"


class Slack(HttpVendor):
    channel = "chat"
    provider = "slack"
    address = "ops"
    secrets = (TOKEN,)
    answers = {
        Case.TEMPORARY: Answer(500, f"rollup_error for {TOKEN}"),
        Case.THROTTLED: Answer(429, "rate_limited", {"Retry-After": "7"}),
        Case.BAD_RECIPIENT: Answer(410, "channel_is_archived"),
        Case.BAD_CONTENT: Answer(400, "invalid_payload"),
        Case.BAD_CREDENTIALS: Answer(403, "posting_to_general_channel_denied"),
    }
    known_errors = {
        **known(partial(Answer, 404), BadRecipient, ADDRESS, "no_service", "no_active_hooks"),
        **known(partial(Answer, 404), BadRecipient, ADDRESS, "channel_not_found", "team_disabled"),
        **known(partial(Answer, 403), BadRecipient, ADDRESS, "invalid_token"),
        **known(partial(Answer, 410), BadRecipient, ADDRESS, "channel_is_archived"),
        **known(partial(Answer, 400), BadContent, MESSAGE, "invalid_payload", "no_text"),
        **known(partial(Answer, 403), BadContent, MESSAGE, "action_prohibited"),
        "an unknown code": (Answer(400, "something_new"), Refused, MESSAGE),
    }

    def settings(self):
        return {"url": self.url + PATH}

    def accept(self, request):
        assert (request.method, request.path) == ("POST", PATH)
        assert request.headers["Content-Type"] == "application/json"
        assert 0 < len(request.json()["text"]) <= 40_000
        return Answer(200, "ok")
