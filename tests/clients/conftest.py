import shutil
from pathlib import Path

import pytest

from tests.harness.packages import copy_clients, run

PROGRAMS = Path(__file__).with_name("programs")
NPM_OPTIONS = ("--no-package-lock", "--no-audit", "--no-fund", "--prefer-offline")


@pytest.fixture(scope="session")
def clients(tmp_path_factory):
    return copy_clients(tmp_path_factory.mktemp("source"))


@pytest.fixture(scope="session")
def node_app(clients, tmp_path_factory):
    """A project that has installed the packed TypeScript client. Packing type-checks it."""
    app, source = tmp_path_factory.mktemp("app"), clients / "typescript"
    run("npm", "install", *NPM_OPTIONS, "--ignore-scripts", cwd=source)
    run("npm", "pack", "--pack-destination", app, cwd=source)
    (app / "package.json").write_text('{"type": "module"}')
    tools = (
        "typescript@5.9.3",
        "@types/node@20",
        "openapi-typescript@7.13.0",
        "openapi-fetch@0.17",
    )
    run("npm", "install", *NPM_OPTIONS, "--ignore-scripts", *app.glob("*.tgz"), *tools, cwd=app)
    shutil.copytree(PROGRAMS, app, dirs_exist_ok=True)
    return app


def run_typescript(app, name, env):
    """Type-check one of the programs, then run it."""
    options = ("--strict", "--skipLibCheck", "--module", "nodenext", "--target", "es2022")
    run(app / "node_modules/.bin/tsc", *options, f"{name}.ts", cwd=app)
    run("node", f"{name}.js", cwd=app, env=env)


def access_to(tenant):
    """The environment from which the programs read their tenant."""
    return {"URL": tenant.url, "TENANT": tenant.slug, "API_KEY": tenant.api_key}
