"""Environments for what a user installs: Tidings as a package, and JavaScript clients."""

import fcntl
import subprocess
import sys
import sysconfig

from tests.harness.environment import ROOT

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
