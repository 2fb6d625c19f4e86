import io

import pytest
from cryptography.fernet import Fernet
from django.core.management import CommandError, call_command

from channels_app.models import ChannelConfig
from notifications.models import Source
from tenants import key_rotation
from tenants.models import Tenant
from tests.harness import Install

NEW = Fernet.generate_key().decode()


def rotate():
    return call_command("rotate_keys", stdout=io.StringIO())


@pytest.fixture
def secrets(tenant, receiver, settings):
    tenant.webhook(receiver)
    tenant.post("sources", {"key": "git", "kind": "github", "secret": "first"}).expect(201)
    settings.TIDINGS_ENCRYPTION_KEYS = [NEW, *settings.TIDINGS_ENCRYPTION_KEYS]


def everything():
    return [list(model.objects.values()) for model in (Tenant, ChannelConfig, Source)]


def test_after_a_rotation_the_new_key_alone_reads_everything(secrets, settings):
    before = everything()

    assert "Encrypted 5 value" in rotate()
    assert "Encrypted 0 value" in rotate()

    settings.TIDINGS_ENCRYPTION_KEYS = [NEW]
    assert everything() == before


def test_a_secret_that_changes_during_a_rotation_keeps_its_new_value(secrets, monkeypatch):
    tokens, secret = key_rotation._read_tokens, dict(key_rotation._encrypted_columns())["secret"]

    def changed_once_read(rows):
        read = list(tokens(rows))
        if read == list(tokens(secret)):
            Source.objects.update(secret="second")
        return read

    monkeypatch.setattr(key_rotation, "check_keys", lambda: None)
    monkeypatch.setattr(key_rotation, "_read_tokens", changed_once_read)
    rotate()
    assert Source.objects.get().secret == "second"


def test_a_rotation_without_the_old_key_is_refused(secrets, settings):
    settings.TIDINGS_ENCRYPTION_KEYS = [NEW]
    with pytest.raises(CommandError, match="no key in TIDINGS_ENCRYPTION_KEYS decrypts"):
        rotate()


@pytest.mark.slow
def test_the_wrong_key_stops_the_start():
    with Install(env={"TIDINGS_ENCRYPTION_KEYS": NEW}) as install:
        install.create_tenant()
        install.env["TIDINGS_ENCRYPTION_KEYS"] = Fernet.generate_key().decode()
        done = install.manage("up", "--port", str(install.port))

    assert done.returncode == 1
    (line,) = done.stderr.splitlines()
    assert line.startswith("Tidings cannot start: no key in TIDINGS_ENCRYPTION_KEYS decrypts")
