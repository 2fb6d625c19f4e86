"""What `up` prints."""

import json
import shlex

from django.conf import settings

from notifications.console.demo import Demo


def welcome(local_url: str, demo: Demo | None) -> str:
    lines = ["Tidings is running.", "", f"  Admin:     {settings.TIDINGS_PUBLIC_URL}/admin/"]
    if demo:
        lines += [
            f"  Email:     {demo.email}",
            f"  Password:  {demo.password}",
            f"  Inbox:     {settings.TIDINGS_PUBLIC_URL}/demo/inbox",
            "",
            "The password and the key below are shown only once. Send a first event:",
            "",
            f"  {_curl(local_url, demo)}",
        ]
    return "\n".join([*lines, "", ""])


def _curl(url: str, demo: Demo) -> str:
    return shlex.join(
        [
            *("curl", f"{url}/api/v1/tenants/{demo.slug}/events"),
            *("-H", f"Authorization: Bearer {demo.api_key}"),
            *("-H", "Content-Type: application/json"),
            *("-d", json.dumps(demo.event)),
        ]
    )
