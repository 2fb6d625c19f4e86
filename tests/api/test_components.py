from inspect import cleandoc

from drf_spectacular.generators import SchemaGenerator

from notifications.content.serializers import RenderSerializer
from tenants.api.serializers import ConfigurationSerializer, SharedSerializerMixin, Strict


def test_a_component_does_not_inherit_its_description():
    components = SchemaGenerator().get_schema(public=True)["components"]["schemas"]
    descriptions = {component.get("description") for component in components.values()}

    assert RenderSerializer.__doc__ in descriptions
    for base in (Strict, ConfigurationSerializer, SharedSerializerMixin):
        assert cleandoc(base.__doc__) not in descriptions


def test_a_channels_own_parts_are_described():
    components = SchemaGenerator().get_schema(public=True)["components"]["schemas"]

    push = components["TemplateContentRequest"]["properties"]["push"]["$ref"]
    assert "data" in components[push.rpartition("/")[2]]["properties"]
