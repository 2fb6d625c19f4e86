"""What a person does with a message: opens its link, and uses the page."""

import re

import lxml.html
from django.test import Client


def send(tenant, to, channel="email", **fields):
    """Send one optional message, and return its delivery."""
    event = tenant.send(channel, [to], **{"category": "news", "template": "news", **fields})
    tenant.settle()
    return tenant.delivery(event=event)


def reasons(tenant, *people, **fields):
    return [send(tenant, to, **fields)["reason"] for to in people]


def link_for(tenant, to, channel="email"):
    return re.search(r"/preferences/\S+", send(tenant, to, channel)["content"]["text"])[0]


def one_click(link):
    return Client().post(link, {"List-Unsubscribe": "One-Click"})


def switches(link):
    found = lxml.html.fromstring(Client().get(link).content).xpath("//input[@type='checkbox']")
    return {box.name: box.checked for box in found}


def turn(link, name, *, on):
    form = {"save": "", f"was:{name}": "off" if on else "on"} | ({name: "on"} if on else {})
    assert Client().post(link, form).status_code == 200
    assert switches(link)[name] == on
