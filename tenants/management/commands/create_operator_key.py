from typing import Any

from django.core.management.base import BaseCommand

from tenants import jsontext, writes
from tenants.models import Scope
from tenants.serializers import ApiKeySerializer


class Command(BaseCommand):
    help = "Create an API key that works in every tenant, and print it as JSON."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> str:
        data = {"name": "Operator", "scope": Scope.MANAGE}
        serializer = ApiKeySerializer(data=data, context={"tenant_id": None})
        saved = writes.save(serializer, writes.Author("create_operator_key", None))
        return jsontext.dumps({"api_key": saved.data["key"]})
