import pickle
from functools import cache
from typing import get_args

import pytest
import yaml

from tests.harness.environment import ROOT
from tidings_client import TidingsError, types

RESPONSES = (
    "Accepted", "AcceptedBatch", "Cancelled", "Delivery", "EventDetail", "FieldError", "QuietHours",
    "Recipient", "RecipientToken", "StoredEvent", "Topic", "TopicChange",
)  # fmt: skip


@cache
def components():
    document = yaml.load((ROOT / "docs/openapi.yaml").read_text(), yaml.CSafeLoader)
    return document["components"]["schemas"]


@pytest.mark.parametrize(
    ("name", "component", "positional"),
    [
        *((name, name, None) for name in RESPONSES),
        ("Attachment", "AttachmentRequest", None),
        ("Content", "ContentRequest", None),
        ("NewEvent", "EventRequest", None),
        ("RecipientFields", "RecipientRequest", "id"),
        ("SendFields", "SendRequest", "channel"),
    ],
)
def test_a_type_has_the_fields_of_its_component(name, component, positional):
    typed, schema = getattr(types, name), components()[component]
    fields = {field.removesuffix("_") for field in typed.__annotations__}
    assert fields == schema["properties"].keys() - {positional}
    assert typed.__required_keys__ == set(schema.get("required", ())) - {positional}


def test_the_choices_are_the_server_s():
    assert set(get_args(types.Channel)) == set(components()["ChannelEnum"]["enum"])
    assert set(get_args(types.Priority)) == set(components()["PriorityEnum"]["enum"])


def test_an_error_survives_pickling():
    error = TidingsError("Down.", code="unavailable", status=503)
    assert vars(pickle.loads(pickle.dumps(error))) == vars(error)
