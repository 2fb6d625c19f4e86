"""Using the admin as a browser would: a form is posted with the values that its page shows."""

import html
import re
from html.parser import HTMLParser

from django.test import Client

from tenants.models import Member, Tenant, User


class Page(HTMLParser):
    def __init__(self, response):
        super().__init__()
        self.status, self.source = response.status_code, response.getvalue().decode()
        self.url = response.get("Location")
        self.fields, self.names = {}, set()
        self._name, self._textarea = None, False
        form = re.search(r'<form id="form".*?</form>', self.source, re.S)
        # For each open template or fieldset: whether a browser leaves out the inputs in it.
        self._inert = []
        self.feed(form[0] if form else "")

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        if tag in ("template", "fieldset"):
            self._inert.append(tag == "template" or "hidden" in attrs)
        if any(self._inert) or "disabled" in attrs:
            return
        if name := attrs.get("name"):
            self.names.add(name)
            self._name, self._textarea = name, tag == "textarea"
        is_on = attrs.get("type") != "checkbox" or "checked" in attrs
        if (tag == "input" and is_on) or (tag == "option" and "selected" in attrs):
            self.fields.setdefault(self._name, []).append(attrs.get("value", "on"))

    def handle_endtag(self, tag):
        if tag in ("template", "fieldset"):
            self._inert.pop()
        self._textarea = False

    def handle_data(self, data):
        if self._textarea:
            self.fields[self._name] = [data.removeprefix("\n").replace("\n", "\r\n")]

    @property
    def text(self):
        return html.unescape(self.source)

    @property
    def errors(self):
        found = re.findall(r'data-error="([^"]*)">(.*?)</p>', self.source)
        return {name: html.unescape(message) for name, message in found}

    @property
    def shown_once(self):
        assert "Shown once" in self.source, self.errors
        return re.findall(r"<pre>(.*?)</pre>", self.source)


class Browser:
    def __init__(self, user):
        self.user, self.client = user, Client()
        self.client.force_login(user)

    def get(self, url):
        return Page(self.client.get(url))

    def post(self, url, data=None):
        return Page(self.client.post(url, data or {}))

    def submit(self, url, typed=None):
        """Post the form. A value of None unticks a box."""
        return self.submit_page(self.get(url), url, typed)

    def submit_page(self, page, url, typed=None):
        """Post the form of a page that was loaded earlier."""
        assert page.status == 200
        data = {k: v for k, v in (page.fields | (typed or {})).items() if v is not None}
        return self.post(url, data)

    def save(self, url, typed=None):
        """Submit, expect success, and return the redirect's URL."""
        page = self.submit(url, typed)
        assert page.status == 302, page.errors or page.status
        return page.url


def member_of(slug, role):
    user = User.objects.create_user(f"{role}@{slug}.example")
    join(user, slug, role)
    return Browser(user)


def join(user, slug, role):
    Member.objects.create(tenant=Tenant.objects.get(slug=slug), user=user, role=role)


def an_operator():
    return Browser(User.objects.create_superuser("operator@example.com"))
