"""Every kind of process refuses keys or a schema that do not fit its database."""

import re

import pytest
from cryptography.fernet import Fernet

from config.cli import PROCFILE_COMMANDS
from tests.harness import Install, free_port
from tests.harness.install import MANAGE
from tests.upgrades import stored


def assert_all_refuse(install, why):
    commands = [["create_tenant", "late"]]
    install.env["PYTHONUNBUFFERED"] = "1"  # So that the log is in order.
    if install.postgres:
        install.env["TIDINGS_INTAKE_URL"] = f"amqp://127.0.0.1:{free_port()}"
        commands += [[name] for name in PROCFILE_COMMANDS]
    else:
        commands.append(["up", "--port", str(install.port)])
    for process in [install.run([*MANAGE, *command], command[0]) for command in commands]:
        assert process.popen.wait(90) == 1, process.name
        assert "Traceback" not in process.log()
        line = process.log().splitlines()[-1]
        assert line.startswith("Tidings cannot start:") and why in line, process.name
    assert not stored.query(install, "SELECT 1 FROM tenants_tenant WHERE slug = 'late'")


@pytest.mark.slow
def test_no_process_starts_with_the_wrong_encryption_key(new_install):
    install = new_install(env={"TIDINGS_ENCRYPTION_KEYS": Fernet.generate_key().decode()})
    install.create_tenant()
    install.env["TIDINGS_ENCRYPTION_KEYS"] = Fernet.generate_key().decode()
    assert_all_refuse(install, "no key in TIDINGS_ENCRYPTION_KEYS decrypts")


@pytest.mark.slow
def test_no_process_starts_on_a_later_release_s_schema(new_install):
    install = new_install()
    later = "('notifications', '9999_later', CURRENT_TIMESTAMP)"
    stored.query(install, f"INSERT INTO django_migrations (app, name, applied) VALUES {later}")
    assert_all_refuse(install, "a later release has migrated the database (notifications.9999")


@pytest.mark.production
def test_new_code_says_that_it_needs_release_and_starts_once_that_has_run(new_install):
    install = new_install()
    install.manage("migrate", "notifications", "0001", check=True)
    web = install.spawn("web", "--processes", "1")
    done = install.manage("create_tenant", "early")
    assert (done.returncode, "`release` to migrate" in done.stderr) == (1, True)
    web.wait_for(lambda: "Waiting for `release` to migrate the database" in web.log())

    install.manage("release", check=True)
    install.wait_until_ready(web)


def test_asking_for_the_version_or_for_help_makes_no_data_folder():
    with Install(migrated=False) as install:
        assert re.fullmatch(r"Tidings \d+\.\d+\S*\n", install.manage("--version").stdout)
        assert "move_to_postgres" in install.manage("help").stdout
        assert not install.data_dir.exists()
