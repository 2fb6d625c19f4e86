import json
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest

from config.environment import prepare_data_dir
from tests.harness import Install, free_port
from tests.harness.environment import production_secrets


@pytest.fixture
def fresh():
    with Install(migrated=False) as install:
        yield install


@pytest.fixture
def production():
    """Complete production variables, for servers that are not there."""
    return production_secrets() | {
        "DATABASE_URL": f"postgres://tidings@127.0.0.1:{free_port()}/tidings",
        "REDIS_URL": f"redis://127.0.0.1:{free_port()}/0",
    }


def start_up_error(install, *command):
    done = install.manage(*command)
    assert done.returncode == 1
    (line,) = done.stderr.splitlines()
    return line


@pytest.mark.parametrize("command", ["release", "web", "worker", "beat", "grpc", "smtp", "consume"])
def test_the_procfile_s_processes_refuse_to_run_embedded(fresh, command):
    assert "DATABASE_URL, REDIS_URL" in start_up_error(fresh, command)
    assert not fresh.data_dir.exists()


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DATABASE_URL", ""),
        ("DATABASE_URL", "sqlite:///tidings.db"),
        ("REDIS_URL", ""),
        ("SECRET_KEY", ""),
        ("TIDINGS_ENCRYPTION_KEYS", ""),
        ("TIDINGS_ENCRYPTION_KEYS", "hunter2"),
        ("TIDINGS_DEBUG", "1"),
    ],
)
def test_production_names_the_variable_that_is_missing_or_wrong(fresh, production, name, value):
    fresh.env |= production | {name: value}
    line = start_up_error(fresh, "check")
    assert name in line
    assert "hunter2" not in line


def test_a_command_beside_production_s_env_file_makes_no_embedded_install(
    fresh, production, tmp_path, monkeypatch
):
    (tmp_path / ".env").write_text("".join(f"{k}={v}\n" for k, v in production.items()))
    monkeypatch.chdir(tmp_path)
    del fresh.env["TIDINGS_DATA_DIR"]

    assert "honcho run" in start_up_error(fresh, "create_tenant", "acme")
    assert not (tmp_path / "data").exists()

    prepare_data_dir(tmp_path / "data")
    assert "honcho run" in start_up_error(fresh, "rotate_keys")
    fresh.env["TIDINGS_DATA_DIR"] = "data"
    fresh.manage("check", check=True)


def test_release_says_when_the_database_is_down(fresh, production):
    fresh.env |= production
    done = fresh.manage("release")
    assert done.returncode == 1
    assert "Cannot migrate the database" in done.stderr
    assert "Traceback" not in done.stderr


def test_a_worker_refuses_an_unknown_queue(fresh, production):
    fresh.env |= production
    assert "deliver_email" in start_up_error(fresh, "worker", "--queues", "route,email")


def test_racing_first_starts_agree_on_their_secrets(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        first, *others = pool.map(prepare_data_dir, [tmp_path / "data"] * 8)
    assert others == [first] * 7
    assert prepare_data_dir(tmp_path / "other") != first


@pytest.mark.slow
def test_tenants_can_be_created_side_by_side_before_the_first_start(fresh):
    with ThreadPoolExecutor() as pool:
        runs = list(pool.map(lambda slug: fresh.manage("create_tenant", slug, check=True), "ab"))
    assert [json.loads(run.stdout)["slug"] for run in runs] == ["a", "b"]
    for path in [fresh.data_dir, *fresh.data_dir.iterdir()]:
        assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0, path


def test_a_database_whose_secrets_are_lost_is_not_given_new_ones(fresh):
    prepare_data_dir(fresh.data_dir)
    (fresh.data_dir / "secrets.json").unlink()
    assert "secrets.json is missing" in start_up_error(fresh, "up", "--port", str(fresh.port))
