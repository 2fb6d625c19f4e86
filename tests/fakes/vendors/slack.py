from tests.fakes.http import Answer
from tests.fakes.vendors.base import Case, HttpVendor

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

    def settings(self):
        return {"url": self.url + PATH}

    def accept(self, request):
        assert (request.method, request.path) == ("POST", PATH)
        assert request.headers["Content-Type"] == "application/json"
        assert 0 < len(request.json()["text"]) <= 40_000
        return Answer(200, "ok")
