"""Environments for what a user installs: Tidings as a package, its clients and other packages."""

import fcntl
import shutil
import subprocess
import sys
import sysconfig

from tests.harness.environment import ROOT, outside_environment

NPM_PACKAGES = ("@stomp/stompjs@7.5.0", "sockjs-client@1.6.1", "ws@8", "nodemailer@7")


def borrowing_venv(directory):
    """Make a venv that borrows this one's libraries, and so needs no network. Return its bin."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", directory], check=True)
    (packages,) = directory.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    return directory / "bin"


def node_modules():
    """Mark the test `needs("npm")`."""
    folder = ROOT / ".venv/npm"
    folder.mkdir(parents=True, exist_ok=True)
    options = ["--no-package-lock", "--no-audit", "--ignore-scripts", "--prefer-offline"]
    with (folder / "install.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # Parallel tests share the folder.
        subprocess.run(["npm", "install", "--prefix", folder, *options, *NPM_PACKAGES], check=True)
    return folder / "node_modules"


def run(*command, cwd=None, env=None):
    """Return what the command prints. It must succeed."""
    env = outside_environment() | {"PYTHONPATH": ""} | (env or {})
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


def venv_with(directory, *requirements):
    """Make a venv that has only these requirements, from the package index. Return its bin."""
    run(sys.executable, "-m", "venv", "--without-pip", directory)
    pip = [sys.executable, "-m", "pip", "--python", directory / "bin/python"]
    run(*pip, "install", "--quiet", "--no-compile", "--disable-pip-version-check", *requirements)
    return directory / "bin"


def copy_clients(directory):
    """Copy what the clients are built from, so that a build leaves nothing in the checkout."""
    built = shutil.ignore_patterns("node_modules", "dist", "schema.ts", "*.tgz", "__pycache__")
    shutil.copytree(ROOT / "clients", directory / "clients", ignore=built)
    (directory / "docs").mkdir()
    shutil.copy(ROOT / "docs/openapi.yaml", directory / "docs")
    return directory / "clients"
