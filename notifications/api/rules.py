"""Rules: create, change and deactivate."""

from rest_framework.fields import BooleanField

from notifications.models import Rule
from notifications.routing.serializers import RuleSerializer
from tenants.api.serializers import Strict
from tenants.api.views import ConfigurationView


class RuleFilters(Strict):
    active = BooleanField(required=False)


class RulesView(ConfigurationView):
    """Rules turn events into notifications. DELETE only deactivates a rule."""

    queryset = Rule.objects.all()
    serializer_class = RuleSerializer
    filter_serializer = RuleFilters
