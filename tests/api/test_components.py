from inspect import cleandoc

import pytest
from drf_spectacular.generators import SchemaGenerator

from notifications.content.serializers import RenderSerializer
from tenants.api.serializers import ConfigurationSerializer, SharedSerializerMixin, Strict


@pytest.fixture(scope="module")
def components():
    return SchemaGenerator().get_schema(public=True)["components"]["schemas"]


def test_a_component_does_not_inherit_its_description(components):
    descriptions = {component.get("description") for component in components.values()}

    assert RenderSerializer.__doc__ in descriptions
    for base in (Strict, ConfigurationSerializer, SharedSerializerMixin):
        assert cleandoc(base.__doc__) not in descriptions


def test_a_channels_own_parts_are_described(components):
    push = components["LocaleContentRequest"]["properties"]["push"]["$ref"]
    assert "data" in components[push.rpartition("/")[2]]["properties"]


def test_a_response_promises_the_fields_that_a_request_may_omit(components):
    assert {"id", "email"} <= set(components["Recipient"]["required"])
    assert "required" not in components["RecipientRequest"]
