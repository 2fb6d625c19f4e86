"""A reader's terminal, in a checkout whose requirements are installed."""

import os
import pty
import shlex
import subprocess
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path

from tests.harness import wait_until
from tests.harness.environment import ROOT

CHECKOUT = ("Makefile", "Procfile", "manage.py", ".env.example", "requirements")


class Terminal:
    """Variables and functions last from one command to the next."""

    def __init__(self, install, directory, proxy):
        self.install, self.directory = install, directory
        self._state = directory / ".state"
        for name in CHECKOUT:
            (directory / name).symlink_to(ROOT / name)
        (venv := directory / ".venv").mkdir()
        for name in ("bin", "lib", "pyvenv.cfg"):
            (venv / name).symlink_to(Path(sys.prefix) / name)
        for name in ("base", "dev"):
            (venv / f"{name}.installed").touch()
        (directory / ".curlrc").write_text("fail-with-body\n")
        self.export(CURL_HOME=directory, PORT=install.port, PIP_NO_INDEX=1, MAKEFLAGS="")
        self.export(http_proxy=proxy, https_proxy=proxy, no_proxy="127.0.0.1")

    def export(self, **values):
        with self._state.open("a") as state:
            for name, value in values.items():
                print(f"export {name}={shlex.quote(str(value))}", file=state)

    def _bash(self, line):
        state = shlex.quote(str(self._state))
        keep = f"{{ export -p; declare -f; }} > {state}"
        return ["bash", "-c", f". {state}\nset -a\n{line}\n(($? == 0)) || exit 1\n{keep}"]

    def run(self, line):
        """Return what the command prints. It must succeed."""
        options = {"cwd": self.directory, "env": self.install.env, "stdin": subprocess.DEVNULL}
        done = subprocess.run(self._bash(line), capture_output=True, text=True, **options)
        assert done.returncode == 0, f"{line}\n{done.stdout}{done.stderr}"
        return done.stdout

    def serve(self, line):
        """Leave the command running, and return what it has printed once it serves."""
        process = self.install.run(self._bash(line), line.split()[0], cwd=self.directory)
        self.install.wait_until_ready(process)
        return process.log()

    def converse(self, line, answers):
        """Run a command that prompts, and type each answer once its prompt shows."""
        screen, device = pty.openpty()
        os.set_blocking(screen, False)
        shown = bytearray()

        def shows(prompt):
            with suppress(BlockingIOError):
                shown.extend(os.read(screen, 4096))
            assert process.poll() is None, shown.decode()
            return prompt.encode() in shown

        # In a session of its own, or it would prompt on the terminal that runs the tests.
        options = {"cwd": self.directory, "env": self.install.env, "start_new_session": True}
        options |= dict.fromkeys(("stdin", "stdout", "stderr"), device)
        with subprocess.Popen(self._bash(line), **options) as process:
            try:
                for prompt, answer in answers.items():
                    wait_until(partial(shows, prompt), what=prompt)
                    os.write(screen, f"{answer}\n".encode())
                assert process.wait(60) == 0
            finally:
                os.close(screen)
                os.close(device)
