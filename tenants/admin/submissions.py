"""Makes each submission of an admin form act once, however often the browser sends it.

Django masks the CSRF token anew for every page, so two requests with the same URL and body come
from the same page. After a double click, the browser shows the response to the second request. That
request therefore gets the first one's response, which may hold a secret that is shown only once.
"""

import json
import time
from base64 import urlsafe_b64encode
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from cryptography.fernet import Fernet
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils import timezone
from django.utils.crypto import salted_hmac

from tenants.admin.errors import error_page
from tenants.models import Submission

RETENTION = timedelta(days=1)
# A later repeat is not a double click, and the first response may no longer be true.
MAX_REPLAY_AGE = timedelta(minutes=1)
MAX_WAIT_SECONDS = 10
POLL_SECONDS = 0.05


class SubmitOnceMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if not _is_submission(request):
            return self.get_response(request)
        digest, cipher = _keys_of(request)
        Submission.objects.filter(created_at__lt=timezone.now() - RETENTION).delete()
        if not Submission.objects.get_or_create(digest=digest)[1]:
            return _first_response(digest, cipher) or _already_submitted(request)
        response, row = self.get_response(request), Submission.objects.filter(pk=digest)
        if isinstance(response, HttpResponse) and response.status_code < 400:
            row.update(response=cipher.encrypt(_dump(response)).decode())
        else:
            # The request was refused or failed, so it may be tried again.
            row.delete()
        return response


def _is_submission(request: HttpRequest) -> bool:
    return (
        request.method == "POST"
        and request.path_info.startswith("/admin/")
        and request.user.is_authenticated
        and "csrfmiddlewaretoken" in request.POST
        # A page asks for many previews. Of those, only a test send acts.
        and request.POST.get("_preview", "send") == "send"
    )


def _keys_of(request: HttpRequest) -> tuple[str, Fernet]:
    """Return the submission's id, and the cipher for its response. Only the id is stored."""
    files = [(file.name, file.size) for _, given in request.FILES.lists() for file in given]
    parts = [request.session.session_key, request.get_full_path(), [*request.POST.lists()], files]
    keys = salted_hmac(__name__, json.dumps(parts), algorithm="sha512").digest()
    return keys[:32].hex(), Fernet(urlsafe_b64encode(keys[32:]))


def _first_response(digest: str, cipher: Fernet) -> HttpResponse | None:
    recent = Submission.objects.filter(pk=digest, created_at__gt=timezone.now() - MAX_REPLAY_AGE)
    deadline = time.monotonic() + MAX_WAIT_SECONDS
    while time.monotonic() < deadline and (row := recent.first()):
        if row.response:
            return _load(cipher.decrypt(row.response))
        time.sleep(POLL_SECONDS)
    return None


def _already_submitted(request: HttpRequest) -> HttpResponse:
    text = "It was not sent a second time. To do the same again, open the form again."
    return error_page(request, 409, "This form was already submitted", text)


def _dump(response: HttpResponse) -> bytes:
    cookies = [cookie.OutputString() for cookie in response.cookies.values()]
    parts = [response.status_code, dict(response.headers), cookies, response.text]
    return json.dumps(parts).encode()


def _load(dumped: bytes) -> HttpResponse:
    parts: list[Any] = json.loads(dumped)
    status, headers, cookies, text = parts
    response = HttpResponse(text, status=status, headers=headers)
    for cookie in cookies:
        response.cookies.load(cookie)
    return response
