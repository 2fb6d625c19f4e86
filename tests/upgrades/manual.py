"""Runs the commands of docs/backups.md exactly as they are written."""

import re
import subprocess

from tests.harness.environment import ROOT

PAGE = ROOT / "docs" / "backups.md"


def commands():
    """Each section's block of shell, by its heading."""
    sections = re.findall(r"(?ms)^## (.+?)\n(.*?)(?=^## |\Z)", PAGE.read_text())
    return {
        heading: "".join(blocks)
        for heading, text in sections
        if (blocks := re.findall(r"(?s)```sh\n(.*?)```", text))
    }


def follow(heading, install, **variables):
    """Run a section in the install's folder, on its `data`. Return the variables afterwards."""
    manage = install.directory / "manage.py"
    if not manage.exists():
        manage.symlink_to(ROOT / "manage.py")
    script = f"set -eo pipefail\n{{\n{commands()[heading]}}} >&2\nenv -0"
    done = subprocess.run(
        ["bash", "-c", script],
        cwd=install.directory,
        env=install.env | variables,
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert done.returncode == 0, done.stderr
    return dict(entry.split("=", 1) for entry in done.stdout.split("\0") if entry)
