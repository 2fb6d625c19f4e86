from typing import Any

from django.core.management.base import BaseCommand

from tenants import jsontext, writes
from tenants.serializers import ApiKeySerializer


class Command(BaseCommand):
    help = "Create an API key that reaches every tenant, and print it as JSON."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> str:
        serializer = ApiKeySerializer(data={"name": "Operator"}, context={"tenant_id": None})
        made = writes.save(serializer, writes.Author("create_operator_key", None))
        return jsontext.dumps({"api_key": made.data["key"]})
