"""The hosted preference page, and one-click unsubscribe (RFC 8058) at the same address."""

from gettext import NullTranslations
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation.trans_real import parse_accept_lang_header
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from notifications.content.brand import Brand
from notifications.content.language import Language, direction, language_for
from notifications.models import Recipient
from notifications.recipients import links, preferences
from notifications.recipients.switches import Switches, changes_from, subject_of, unsubscribing
from notifications.sql import events
from tenants.profile import profile_of

# The address is the reader's only credential: no other site, cache or index may learn it.
HEADERS = {
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
    "X-Robots-Tag": "noindex",
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; "
    "img-src https: http:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
}


# No cookie is involved, so there is no request to forge.
@csrf_exempt
@require_http_methods(["GET", "HEAD", "POST"])
def page(request: HttpRequest, token: str) -> HttpResponse:
    link = links.read(token)
    version = events.versions([link.tenant_id]).get(link.tenant_id) if link else None
    own = preferences.stored(link) if link and version is not None else None
    if link is None or version is None or own is None:
        return _show(request, language_for(*_accepted(request)), {}, 404)
    done, status = "", 200
    if request.POST.get("List-Unsubscribe") == "One-Click":
        own = preferences.change(link, unsubscribing(link))
        done = "unsubscribed" if link.scope else "saved"
    elif "save" in request.POST:
        if changes := changes_from(request.POST, Switches(link, version, own)):
            own = preferences.change(link, changes)
        done = "saved"
    elif request.method == "POST":
        # A mail program must not take this for a successful unsubscribe.
        status = 400
    profile, switches = profile_of(link.tenant_id, version), Switches(link, version, own)
    language = language_for(_own_locale(link), *_accepted(request), profile.locale)
    values = {
        "brand": Brand.of(profile.for_liquid()),
        "done": done,
        "scoped": bool(link.scope),
        "subject": subject_of(link.scope),
        "subscribed": switches.subscribed(),
        "groups": switches.groups(language.words),
    }
    return _show(request, language, values, status)


def _own_locale(link: links.Link) -> str:
    people = Recipient.objects.filter(tenant_id=link.tenant_id, key=link.recipient)
    return people.values_list("locale", flat=True).first() or ""


def _accepted(request: HttpRequest) -> list[str]:
    return [tag for tag, _ in parse_accept_lang_header(request.headers.get("Accept-Language", ""))]


def _show(
    request: HttpRequest, language: Language, values: dict[str, Any], status: int
) -> HttpResponse:
    say = _sentences(language.words, values.get("subject", ""))
    values = {**values, "lang": language.tag, "dir": direction(language.tag), "say": say}
    response = render(request, "preferences/page.html", values, status=status)
    for name, value in HEADERS.items():
        response[name] = value
    return response


def _sentences(words: NullTranslations, subject: str) -> dict[str, str]:
    _ = words.gettext
    # Isolated, since a tenant's name for it may run in the other direction.
    about = {"subject": f"\u2068{subject}\u2069"}
    if subject:
        offer = _("Stop emails about “%(subject)s”?") % about
        stopped = _("You are unsubscribed from emails about “%(subject)s”.") % about
    else:
        offer = _("Stop emails like this one?")
        stopped = _("You are unsubscribed from emails like this one.")
    return {
        "title": _("Notification preferences"),
        "offer": offer,
        "stopped": stopped,
        "unsubscribe": _("Unsubscribe"),
        "save": _("Save preferences"),
        "saved": _("Your preferences are saved."),
        "essential": _("Essential messages, such as password resets, are always sent."),
        "invalid": _("This link is not valid. Use the link in a recent message."),
    }
