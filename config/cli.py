"""The entry point behind `manage.py` and `tidings`."""

import os
import sys
import tempfile

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, get_commands

from config import environment, versions
from config.backups import folder
from config.runtime import schema

PROCFILE_COMMANDS = ("release", "web", "worker", "beat", "grpc", "consume")
APPS_WITH_DATA_COMMANDS = ("tenants", "channels_app", "notifications", "django.contrib.auth")


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    command = sys.argv[1] if len(sys.argv) > 1 else "help"
    if command in ("version", "--version"):
        print(f"Tidings {versions.release()}")
    elif command in ("help", "--help", "-h"):
        # Listing the commands loads the settings, which make an embedded data directory.
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["TIDINGS_DATA_DIR"] = scratch
            _run(command)
    else:
        _run(command)


def _run(command: str) -> None:
    try:
        # Before the settings load, which would make an embedded data directory.
        if command in PROCFILE_COMMANDS:
            environment.require_production()
        embedded = settings.TIDINGS_EMBEDDED
        if embedded:
            folder.hold(alone=command == "move_to_postgres")
    except (ImproperlyConfigured, OSError, ValueError) as error:
        sys.exit(f"Tidings cannot start: {error}")
    django.setup()
    if get_commands().get(command) in APPS_WITH_DATA_COMMANDS:
        if embedded:
            # It has no release step, and these commands may come before the first `up`.
            schema.migrate()
        else:
            schema.require_migrated()
    execute_from_command_line()
