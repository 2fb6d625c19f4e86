"""Collects everything that a running install stores or shows, as bytes."""

import html
import re
import subprocess
from collections import Counter
from http.cookies import SimpleCookie
from urllib.parse import urlencode

import redis

from tests.harness import Client


class RecordingClient(Client):
    """A client that keeps every response body in `responses`."""

    def __init__(self, url, token, prefix, responses):
        super().__init__(url, token, prefix)
        self.responses = responses

    def request(self, method, path, data=None, **options):
        reply = super().request(method, path, data, **options)
        self.responses.append(reply.body)
        return reply


class AdminBrowser:
    """A browser without scripts. Keeps every page in `seen`."""

    def __init__(self, url):
        self.client, self.cookies, self.seen = Client(url), SimpleCookie(), []

    def open(self, path, form=None):
        cookies = {name: cookie.value for name, cookie in self.cookies.items()}
        headers = {
            "Cookie": "; ".join(f"{name}={value}" for name, value in cookies.items()),
            "Content-Type": "application/x-www-form-urlencoded",
            "X-CSRFToken": cookies.get("csrftoken", ""),
        }
        method, body = ("GET", None) if form is None else ("POST", urlencode(form))
        reply = self.client.request(method, path, body=body, headers=headers)
        assert reply.status < 500, path
        for cookie in reply.headers.get_all("Set-Cookie", ()):
            self.cookies.load(cookie)
        self.seen.append(reply.body)
        return reply

    def crawl(self, in_full):
        """Open one page or export of each kind, and all whose path matches `in_full`."""
        waiting, known, kinds = ["/admin/"], set(), Counter()
        while waiting:
            page = self.open(waiting.pop()).body.decode()
            for link in re.findall(r'href="(/admin/[^"?#]*)', html.unescape(page)):
                kind = re.sub(r"/[\d-][^/]*", "/*", link)
                if link not in known and (kinds[kind] < 2 or re.search(in_full, link)):
                    kinds[kind] += 1
                    known.add(link)
                    waiting.append(link)
        return known


def read_whole_api(client, slug):
    """GET each of the schema's paths, for every row that the list above it names."""
    described = Client(client.url).get("/api/schema?format=json").json()["paths"]
    paths = [path.replace("{slug}", slug) for path in described if "get" in described[path]]
    answered = set()
    while paths:
        listed, unknown, rest = re.split(r"(/\{\w+\}|$)", path := paths.pop(), maxsplit=1)
        reply = client.get(listed + ("?limit=500" if unknown else ""))
        if reply.status == 200 and unknown:
            rows = reply.json().get("results", ())
            paths += [f"{listed}/{row.get('key') or row['id']}{rest}" for row in rows]
        elif reply.status == 200:
            answered.add(path)
    return answered


def at_rest(install):
    """Return SQLite's raw files; or a dump of PostgreSQL, with all that Redis holds."""
    if not install.postgres:
        return b"".join(path.read_bytes() for path in install.data_dir.glob("*.sqlite3*"))
    command = [install.postgres.programs / "pg_dump", install.env["DATABASE_URL"]]
    with redis.Redis.from_url(install.redis.url) as cache:
        cache.config_set("rdbcompression", "no")
        cached = b"".join(key + (cache.dump(key) or b"") for key in cache.scan_iter())
    return subprocess.run(command, capture_output=True, check=True).stdout + cached
