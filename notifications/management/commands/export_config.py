"""`manage.py export_config`: prints a tenant's configuration as YAML."""

from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from notifications.as_code.export import export
from tenants.models import Tenant


class Command(BaseCommand):
    help = "Print a tenant's configuration as YAML, without its secrets."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug")
        parser.add_argument(
            "--channel-configs",
            action="store_true",
            help="Also export these, and settings that differ between installs, such as test_mode.",
        )

    def handle(self, *args: Any, slug: str, channel_configs: bool, **options: Any) -> str:
        if not (tenant := Tenant.objects.filter(slug=slug).first()):
            raise CommandError(f"There is no tenant called {slug}.")
        return export(tenant, channel_configs=channel_configs)
