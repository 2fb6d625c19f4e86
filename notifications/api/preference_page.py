"""The hosted preference page, and one-click unsubscribe (RFC 8058) at the same URL."""

from base64 import b64encode
from dataclasses import replace
from gettext import NullTranslations
from hashlib import sha256
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.translation.trans_real import parse_accept_lang_header
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from channels_app.messages import Channel
from notifications.content.brand import Brand
from notifications.content.language import Language, language_for, text_direction
from notifications.models import Recipient
from notifications.recipients import links, opt_outs, preference_form
from notifications.recipients.preference_form import PreferenceForm
from notifications.sql import events
from tenants.profile import profile_of

# Back may restore the page from memory in spite of no-store, with the switches as they were then.
SCRIPT = 'addEventListener("pageshow", (event) => event.persisted && location.reload());'
SCRIPT_HASH = b64encode(sha256(SCRIPT.encode()).digest()).decode()
# The URL is the recipient's only credential, so keep it from other sites, caches and crawlers.
HEADERS = {
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
    "X-Robots-Tag": "noindex",
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; "
    f"script-src 'sha256-{SCRIPT_HASH}'; "
    "img-src https: http:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
}


# The page uses no cookie, so it needs no CSRF protection.
@csrf_exempt
@require_http_methods(["GET", "HEAD", "POST"])
def page(request: HttpRequest, token: str) -> HttpResponse:
    link = links.parse_token(token)
    version = events.tenant_versions([link.tenant_id]).get(link.tenant_id) if link else None
    if link is None or version is None:
        return _not_found(request)
    recipient = _recipient_of(link)
    is_gone = bool(link.recipient) and recipient is None
    profile, locale = profile_of(link.tenant_id, version), recipient.locale if recipient else ""
    language = language_for(locale, *_accepted_languages(request), profile.locale)
    is_one_click = request.POST.get("List-Unsubscribe") == "One-Click"
    # The page's texts about unsubscribing speak of email.
    scoped = bool(link.scope) and Channel.EMAIL in link.one_click_channels
    context = {
        "brand": Brand.of(profile.for_liquid()),
        "result": "",
        "scoped": scoped,
        "subject": preference_form.scope_title(link.scope),
    }
    if is_gone:
        if not (is_one_click and link.address):
            return _not_found(request)
        # The recipient is gone. The page shows no choices, as they may now be someone else's.
        link = replace(link, recipient="")
    if is_one_click:
        opt_outs.change(link, preference_form.unsubscribe_changes(link))
        context["result"] = "unsubscribed" if scoped else "saved"
    elif "save" in request.POST:
        if changes := _form(link, version).changes_in(request.POST):
            opt_outs.change(link, changes)
        context["result"] = "saved"
    elif request.method != "POST" and request.GET.get("result") in ("saved", "unsubscribed"):
        context["result"] = request.GET["result"]
    if not is_gone:
        # The page's own forms ask for a redirect, so that Back and Reload do not post them again.
        # A mail client's POST must not get one (RFC 8058).
        if request.method == "POST" and context["result"] and "redirect" in request.GET:
            return HttpResponse(
                status=303, headers=HEADERS | {"Location": f"?result={context['result']}"}
            )
        form = _form(link, version)
        context |= {
            "subscribed": form.is_subscribed(),
            "groups": form.groups(language.translations),
        }
    # A mail client must not mistake an invalid POST for a successful unsubscribe.
    status = 400 if request.method == "POST" and not context["result"] else 200
    return _render_page(request, language, context, status)


def _recipient_of(link: links.PreferenceLink) -> Recipient | None:
    """The recipient that the link was made for. A later one with the same id has another nonce."""
    people = Recipient.objects.filter(tenant_id=link.tenant_id, key=link.recipient)
    return people.filter(link_nonce=link.nonce).only("locale").first()


def _form(link: links.PreferenceLink, version: int) -> PreferenceForm:
    return PreferenceForm(link, version, opt_outs.choices_in_force(link) or {})


def _not_found(request: HttpRequest) -> HttpResponse:
    return _render_page(request, language_for(*_accepted_languages(request)), {}, 404)


def _accepted_languages(request: HttpRequest) -> list[str]:
    return [tag for tag, _ in parse_accept_lang_header(request.headers.get("Accept-Language", ""))]


def _render_page(
    request: HttpRequest, language: Language, context: dict[str, Any], status: int
) -> HttpResponse:
    texts = _translated_texts(language.translations, context.get("subject", ""))
    context = {**context, "lang": language.tag, "dir": text_direction(language.tag), "texts": texts}
    html = render_to_string("preferences/page.html", context | {"script": SCRIPT}, request)
    return HttpResponse(html, status=status, headers=HEADERS)


def _translated_texts(translations: NullTranslations, subject: str) -> dict[str, str]:
    _ = translations.gettext
    # Unicode isolates, because the subject's text direction may differ from the page's.
    values = {"subject": f"\u2068{subject}\u2069"}
    if subject:
        offer = _("Stop emails about “%(subject)s”?") % values
        stopped = _("You are unsubscribed from emails about “%(subject)s”.") % values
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
