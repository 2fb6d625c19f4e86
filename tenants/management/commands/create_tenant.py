from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from rest_framework.exceptions import ValidationError

from tenants import jsontext, writes
from tenants.api.problems import first_error_message
from tenants.serializers import NewTenantSerializer


class Command(BaseCommand):
    help = "Create a tenant, and print its API key and ingest secret as JSON."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug")

    def handle(self, *args: Any, slug: str, **options: Any) -> str:
        author = writes.Author("create_tenant", None)
        try:
            data = writes.save(NewTenantSerializer(data={"slug": slug}), author).data
        except ValidationError as error:
            raise CommandError(first_error_message(error)) from None
        return jsontext.dumps({name: data[name] for name in ("slug", "api_key", "ingest_secret")})
