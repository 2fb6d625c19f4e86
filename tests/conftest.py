"""Chooses the mode of a test run, and provides installs that run on real processes."""

import gc
import os
import tempfile
from contextlib import ExitStack

import django
import pytest
from celery.utils.sysinfo import cpu_budget

from config.cli import GC_THRESHOLD
from tests.harness import Install, Postgres, Redis
from tests.harness.environment import LOOPBACK, outside_environment, production_secrets
from tests.harness.servers import RabbitMQ, find_program

POSTGRES = pytest.StashKey[Postgres]()
PRODUCTION_PROGRAMS = ("postgres", "redis-server")
DATABASE_FIXTURES = {"db", "transactional_db", "live_server", "postgres"}
MARKERS = (
    "embedded: runs only without --production",
    "production: runs only with --production",
    "needs(*programs): left out of `make test`, and skipped unless these programs are installed",
    "slow: left out of `make test`",
)


def pytest_addoption(parser):
    parser.addoption("--fuzz", type=int, default=1, help="Try this many times as much bad input.")
    parser.addoption("--fuzz-seed", type=int, default=0, help="Try other bad input.")
    parser.addoption(
        "--production",
        action="store_true",
        help="Run the tests that use a database on throwaway PostgreSQL and Redis servers.",
    )
    parser.addoption(
        "--require-programs",
        action="store_true",
        help="Fail, rather than skip, a test that needs a program which is not installed.",
    )


def pytest_xdist_auto_num_workers():
    """One more than the cores, because many tests spend their time waiting."""
    return cpu_budget(use_cgroup_quota=True).count + 1


def pytest_configure(config):
    for marker in MARKERS:
        config.addinivalue_line("markers", marker)
    # xdist's controller runs no tests. Each worker gets its own data folder and servers here.
    if config.getoption("numprocesses") and not config.option.collectonly:
        return
    gc.set_threshold(GC_THRESHOLD)
    stack = ExitStack()
    config.add_cleanup(stack.close)
    environment = outside_environment() | {
        "DJANGO_SETTINGS_MODULE": "tests.settings",
        "TIDINGS_DATA_DIR": stack.enter_context(tempfile.TemporaryDirectory(prefix="tidings-")),
        "TIDINGS_ALLOWED_NETWORKS": LOOPBACK,
    }
    if config.option.production and all(map(find_program, PRODUCTION_PROGRAMS)):
        config.stash[POSTGRES] = stack.enter_context(Postgres())
        environment |= production_secrets() | {
            "DATABASE_URL": config.stash[POSTGRES].create_database(),
            "REDIS_URL": stack.enter_context(Redis()).url,
            "CELERY_BROKER_URL": "memory://localhost",
        }
    os.environ.clear()
    os.environ.update(environment)
    django.setup()
    config.pluginmanager.import_plugin("tests.fixtures")


def belongs_to_run(item, production):
    if item.get_closest_marker("production"):
        return production
    if not production:
        return True
    if item.get_closest_marker("embedded"):
        return False
    return bool(item.get_closest_marker("django_db") or DATABASE_FIXTURES & set(item.fixturenames))


def pytest_collection_modifyitems(config, items):
    production = config.option.production
    config.hook.pytest_deselected(items=[i for i in items if not belongs_to_run(i, production)])
    items[:] = [item for item in items if belongs_to_run(item, production)]


def pytest_collection_finish():
    # A collection that walked everything imported so far would pause a test for a long time.
    gc.freeze()


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    programs = [name for marker in item.iter_markers("needs") for name in marker.args]
    if item.config.option.production:
        programs += PRODUCTION_PROGRAMS
    if missing := [name for name in programs if not find_program(name)]:
        reason = f"not installed: {', '.join(missing)}"
        if item.config.option.require_programs:
            pytest.fail(reason, pytrace=False)
        pytest.skip(reason)


@pytest.fixture(scope="session")
def postgres(pytestconfig):
    """This run's PostgreSQL server, or None in embedded mode."""
    return pytestconfig.stash.get(POSTGRES, None)


@pytest.fixture(scope="session")
def rabbit():
    """This run's RabbitMQ server. Mark the test `needs("rabbitmq-server")`."""
    with RabbitMQ() as server:
        yield server


@pytest.fixture
def new_install(postgres):
    """Makes installs of this run's mode, not yet started. Their logs are shown on a failure."""
    with ExitStack() as stack:

        def make(**options):
            install = stack.enter_context(Install(postgres, **options))
            stack.callback(lambda: print(install.logs()[-20_000:]))
            return install

        yield make


@pytest.fixture(scope="session")
def install(postgres):
    """One running install for the tests that leave its processes alone. Use your own tenant."""
    with Install(postgres) as shared:
        yield shared.start()
