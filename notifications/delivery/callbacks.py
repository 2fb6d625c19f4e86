"""Where vendors call back: receipts, and replies such as STOP."""

from functools import lru_cache
from uuid import UUID

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.views.decorators.csrf import csrf_exempt

from channels_app.callbacks import Heard, Unreadable, Unverified
from channels_app.configs import Config
from channels_app.errors import BadConfig
from channels_app.models import ChannelConfig
from channels_app.sender import sender
from notifications.delivery import receipts
from notifications.models import Delivery, Suppression
from notifications.recipients import suppressions
from notifications.sql import dialect
from notifications.whatsapp.waiting import hear_verdicts
from tenants.api import problems
from tenants.api.bodies import read_body
from tenants.profile import CACHED_TENANTS

STOP = Suppression.Reason.STOP


@csrf_exempt
def callback(request: HttpRequest, callback_id: UUID) -> HttpResponse:
    config = _config_at(callback_id)
    if config is None:
        return problems.document(404, "not_found", "No channel config has this callback URL.")
    query = request.META.get("QUERY_STRING", "")
    try:
        read_body(request, settings.TIDINGS_MAX_EVENT_BYTES)
        provider = sender().provider(Config.of(config).account)
        heard = provider.hear(request, config.callback_url + (f"?{query}" if query else ""))
    except problems.Problem as error:
        return problems.document(error.status_code, str(error.get_codes()), str(error.detail))
    except Unreadable as error:
        return problems.document(400, "invalid", str(error))
    except (Unverified, BadConfig) as error:
        challenge = getattr(error, "challenge", "")
        response = problems.document(401 if challenge else 403, "bad_signature", str(error))
        if challenge:
            response["WWW-Authenticate"] = challenge
        return response
    _act_on(heard, config)
    return HttpResponse(heard.reply, content_type=heard.content_type)


def _config_at(callback_id: UUID) -> ChannelConfig | None:
    """The revision is read with each call, so a changed secret applies at once."""
    sql = "SELECT id, revision, provider FROM channels_app_channelconfig WHERE callback_id = %(id)s"
    found = dialect.run(sql, prepare=True, id=callback_id)
    return _config(*found[0]) if found else None


@lru_cache(CACHED_TENANTS)
def _config(pk: int, revision: int, provider: str) -> ChannelConfig | None:
    """Only its provider, its settings and what never changes, can be relied on."""
    return ChannelConfig.objects.filter(pk=pk).first()


def _act_on(heard: Heard, config: ChannelConfig) -> None:
    receipts.take(config.pk, heard.receipts)
    if heard.templates and (current := ChannelConfig.objects.filter(pk=config.pk).first()):
        hear_verdicts(current, heard.templates)
    for address in heard.stopped:
        for tenant_id in _tenants_concerned(config, address):
            suppressions.suppress(tenant_id, config.channel, address, STOP, "They replied STOP.")
    for address in heard.started:
        for tenant_id in _tenants_concerned(config, address):
            suppressions.lift(tenant_id, config.channel, address, STOP)


def _tenants_concerned(config: ChannelConfig, address: str) -> set[int]:
    """Of a shared config's tenants, only those that wrote to the address may learn of it."""
    if config.tenant_id:
        return {config.tenant_id}
    sent = Delivery.objects.filter(lane__config=config, address=address)
    return set(sent.values_list("tenant_id", flat=True).distinct())
