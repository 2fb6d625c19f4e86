"""Sends events and pages their list with the client that openapi-python-client generates."""

import os
from urllib.parse import parse_qs, urlsplit

from api import AuthenticatedClient, models
from api.api.events import api_v1_tenants_events_create as create_event
from api.api.events import api_v1_tenants_events_list as list_events
from api.api.templates import api_v1_tenants_templates_create as create_template

client = AuthenticatedClient(os.environ["URL"], token=os.environ["API_KEY"])
slug = os.environ["TENANT"]

to = [
    models.InlineRecipientRequest(id="u1", email="ada@example.com"),
    models.TopicEntryRequest(topic="ops"),
    models.MembersEntryRequest(members=True),
]
event = models.EventRequest("counted", data=models.EventRequestData.from_dict({"n": 1}), to=to)
sent = [create_event.sync(slug, client=client, body=event).id for _ in range(3)]

first = list_events.sync(slug, client=client, limit=2)
(cursor,) = parse_qs(urlsplit(first.next_).query)["cursor"]
second = list_events.sync(slug, client=client, limit=2, cursor=cursor)
assert sorted(each.id for each in first.results + second.results) == sorted(sent)
assert second.next_ is None

template = models.TemplateRequest.from_dict({"key": "hi", "content": {"en": {"text": "Hi"}}})
assert create_template.sync(slug, client=client, body=template).content["en"].text == "Hi"
assert create_event.sync(slug, client=client, body=models.EventRequest("")).code == "invalid"
