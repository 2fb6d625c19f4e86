"""SockJS's websocket transport: the same frames, wrapped in JSON lists."""

import json

import msgspec
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from notifications.centre.live.consumer import StompConsumer
from notifications.centre.live.stomp import StompError


@never_cache
@require_safe
def info(request: HttpRequest) -> HttpResponse:
    response = JsonResponse({"websocket": True, "cookie_needed": False, "origins": ["*:*"]})
    # SockJS asks with credentials, which rules out "*". The answer is the same for everyone.
    if origin := request.headers.get("Origin"):
        response["Access-Control-Allow-Origin"] = origin
        response["Access-Control-Allow-Credentials"] = "true"
    return response


class SockJsConsumer(StompConsumer):
    async def connect(self) -> None:
        await self.accept()
        await self.send("o")

    def unwrap(self, text: str | None, data: bytes | None) -> bytes:
        try:
            return "".join(msgspec.json.decode(text or "", type=list[str])).encode()
        except msgspec.DecodeError:
            raise StompError("A SockJS message must be a JSON list of strings.") from None

    def wrap(self, text: str) -> str:
        return "a" + json.dumps([text])

    async def close(self, code: int | None = None, reason: str | None = None) -> None:
        await self.send('c[1000,"Closed"]')
        await super().close(code, reason)
