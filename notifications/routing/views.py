from rest_framework.fields import BooleanField

from notifications.models import Rule
from notifications.routing.serializers import RuleSerializer
from tenants.api.serializers import Strict
from tenants.api.views import ConfigurationView


class RuleSelection(Strict):
    active = BooleanField(required=False)


class RulesView(ConfigurationView):
    """DELETE deactivates a rule."""

    queryset = Rule.objects.all()
    serializer_class = RuleSerializer
    selection = RuleSelection
