from functools import partial

from channels_app.errors import (
    BadConfig,
    Refused,
    Temporary,
)
from tests.fakes.http import Answer
from tests.fakes.vendors.base import CONFIG, MESSAGE, Case, HttpVendor, known

SIGNATURE = "te4ms-workflow-signature_0123456789"
PATH = "/workflows/42/triggers/manual/paths/invoke"


def refusal(status, code, message="Refused."):
    return Answer(status, json={"error": {"code": code, "message": message}})


class Teams(HttpVendor):
    channel = "chat"
    provider = "teams"
    address = "ops"
    secrets = (SIGNATURE,)
    cannot = {Case.BAD_RECIPIENT: "A workflow does not say whether its channel still exists."}
    answers = {
        Case.TEMPORARY: Answer(502, "<html>Bad gateway</html>"),
        Case.THROTTLED: refusal(429, "WorkflowRequestsThrottled"),
        Case.BAD_CONTENT: refusal(400, "TriggerInputSchemaMismatch"),
        Case.BAD_CREDENTIALS: refusal(401, "AuthorizationFailed", f"{SIGNATURE} is not valid."),
    }
    expected = {Case.TEMPORARY: (Temporary, CONFIG), Case.BAD_CONTENT: (Refused, MESSAGE)}
    known_errors = {
        **known(partial(refusal, 400), BadConfig, CONFIG, "WorkflowTriggerIsNotEnabled"),
    }

    def settings(self):
        return {"url": f"{self.url}{PATH}?sp=%2Ftriggers%2Fmanual%2Frun&sig={SIGNATURE}"}

    def accept(self, request):
        assert (request.method, request.path) == ("POST", PATH)
        assert dict(request.query) == {"sp": "/triggers/manual/run", "sig": SIGNATURE}
        assert len(request.body) <= 28 * 1024
        assert request.json()["type"] == "message"
        (attachment,) = request.json()["attachments"]
        assert attachment["contentType"] == "application/vnd.microsoft.card.adaptive"
        assert attachment["content"]["type"] == "AdaptiveCard"
        assert attachment["content"]["body"]
        return Answer(202)
