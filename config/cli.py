"""The entry point behind `manage.py` and `tidings`."""

import gc
import os
import sys
import tempfile
import tomllib
from importlib import metadata
from pathlib import Path

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, get_commands

from config import environment
from config.backups import data_folder
from config.runtime import schema

PROCFILE_COMMANDS = ("release", "web", "worker", "beat", "grpc", "smtp", "consume")
EMBEDDED_COMMANDS = ("up", "backup", "move_to_postgres")
APPS_WITH_DATA_COMMANDS = ("tenants", "channels_app", "notifications", "django.contrib.auth")
# Imports, migrations and batches make thousands of objects, and few of them are garbage cycles.
GC_THRESHOLD = 100_000


def main() -> None:
    gc.set_threshold(GC_THRESHOLD)
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    command = sys.argv[1] if len(sys.argv) > 1 else "help"
    if command in ("version", "--version"):
        print(f"Tidings {_version()}")
    elif command in ("help", "--help", "-h"):
        # Listing the commands loads the settings, which create an embedded data directory.
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["TIDINGS_DATA_DIR"] = scratch
            _run(command)
    else:
        _run(command)


def _run(command: str) -> None:
    try:
        # Check before the settings load, because loading them creates an embedded data directory.
        if command in PROCFILE_COMMANDS:
            environment.require_production()
        elif command not in EMBEDDED_COMMANDS:
            environment.refuse_unloaded_env_file()
        if settings.TIDINGS_EMBEDDED:
            data_folder.lock(exclusive=command == "move_to_postgres")
    except (ImproperlyConfigured, OSError, ValueError) as error:
        sys.exit(f"Tidings cannot start: {error}")
    django.setup()
    if get_commands().get(command) in APPS_WITH_DATA_COMMANDS:
        if settings.TIDINGS_EMBEDDED:
            # Embedded mode has no release step, and these commands may run before the first `up`.
            schema.migrate()
        else:
            schema.require_migrated()
    execute_from_command_line()


def _version() -> str:
    checkout = Path(__file__).resolve().parents[1]
    if (checkout / "manage.py").exists():
        return str(tomllib.loads((checkout / "pyproject.toml").read_text())["project"]["version"])
    return metadata.version("tidings")
