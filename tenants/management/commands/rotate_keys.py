from typing import Any

from django.core.management.base import BaseCommand, CommandError

from tenants import key_rotation


class Command(BaseCommand):
    help = "Encrypt every stored secret under the first key of TIDINGS_ENCRYPTION_KEYS."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> str:
        try:
            count = key_rotation.reencrypt_all()
        except key_rotation.MissingKeyError as error:
            raise CommandError(f"Nothing was changed: {error}") from None
        return f"Encrypted {count:,} value(s) again. All are now under the first key."
