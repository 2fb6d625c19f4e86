"""The URL to which a provider posts receipts and recipients' replies, one for each config."""

from functools import lru_cache
from uuid import UUID

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.views.decorators.csrf import csrf_exempt

from channels_app.callbacks import MalformedCallback, UnverifiedCallback
from channels_app.configs import Config
from channels_app.errors import BadConfig
from channels_app.models import ChannelConfig
from channels_app.transport.sender import get_sender
from notifications.delivery.callbacks import apply_callback
from notifications.sql import dialect
from tenants.api.bodies import read_body
from tenants.api.problems import Problem, problem_response
from tenants.profile import MAX_CACHED_TENANTS


@csrf_exempt
def callback(request: HttpRequest, callback_id: UUID) -> HttpResponse:
    config = _find_config(callback_id)
    if config is None:
        return problem_response(404, "not_found", "No channel config has this callback URL.")
    query = request.META.get("QUERY_STRING", "")
    try:
        read_body(request, settings.TIDINGS_MAX_EVENT_BYTES)
        provider = get_sender().provider(Config.from_row(config).account)
        parsed = provider.hear(request, config.callback_url + (f"?{query}" if query else ""))
    except Problem as error:
        return problem_response(error.status_code, str(error.get_codes()), str(error.detail))
    except MalformedCallback as error:
        config.record_refusal(str(error))
        return problem_response(400, "invalid", str(error))
    except (UnverifiedCallback, BadConfig) as error:
        challenge = getattr(error, "challenge", "")
        # Amazon SNS tries each call without credentials first. After the set-up, that is normal.
        is_first_try = bool(challenge) and "Authorization" not in request.headers
        config.record_refusal(str(error), only_before_first_call=is_first_try)
        response = problem_response(401 if challenge else 403, "bad_signature", str(error))
        if challenge:
            response["WWW-Authenticate"] = challenge
        return response
    config.record_call()
    apply_callback(parsed, config)
    return HttpResponse(parsed.reply, content_type=parsed.content_type)


def _find_config(callback_id: UUID) -> ChannelConfig | None:
    """Reads the revision on every request, so that a changed secret applies at once."""
    sql = "SELECT id, revision, provider FROM channels_app_channelconfig WHERE callback_id = %(id)s"
    found = dialect.run(sql, prepare=True, id=callback_id)
    return _load_config(*found[0]) if found else None


@lru_cache(MAX_CACHED_TENANTS)
def _load_config(pk: int, revision: int, provider: str) -> ChannelConfig | None:
    """`revision` and `provider` are only cache keys. Fields such as `paused` may be stale."""
    return ChannelConfig.objects.filter(pk=pk).first()
