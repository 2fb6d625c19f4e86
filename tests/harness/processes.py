import secrets
import signal
import socket
import subprocess
import time
from collections import deque
from contextlib import contextmanager, suppress

import psutil

MAX_RESERVED_PORTS = 100
_reservations = deque()


def wait_until(condition, timeout=60, interval=0.05, what=None):
    """Return the condition's first true value."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"Waited {timeout} s for {what or condition.__qualname__}")
        time.sleep(interval)
    return value


def free_port():
    """Return a TCP port that nothing listens on, and that no parallel test is given.

    The port is reserved by holding the UDP port of the same number, which leaves TCP free.
    """
    if len(_reservations) >= MAX_RESERVED_PORTS:
        _reservations.popleft().close()
    while True:
        # Below the ephemeral range, so no outgoing connection takes it while its server restarts.
        address = ("127.0.0.1", 10_000 + secrets.randbelow(22_000))
        with suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as reservation:
            reservation.bind(address)
            socket.create_server(address).close()
            _reservations.append(reservation.dup())
            return address[1]


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def signal_all(processes, how):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.send_signal(how)


class Process:
    """A command whose output goes to a file."""

    def __init__(self, command, log_path, **options):
        self.log_path = log_path
        with log_path.open("ab") as log:
            self.popen = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, **options
            )
        self.pid = self.popen.pid

    @property
    def running(self):
        return self.popen.poll() is None

    def log(self):
        return self.log_path.read_text(errors="replace")

    def family(self):
        """This process and its descendants, as psutil processes."""
        if not self.running:
            return []
        parent = psutil.Process(self.pid)
        return [parent, *parent.children(recursive=True)]

    def wait_for(self, condition, timeout=90):
        """Like wait_until, but fails at once, with the log, if the process ends."""

        def met():
            assert self.running, f"{self.popen.args} ended:\n{self.log()}"
            return condition()

        return wait_until(met, timeout, what=self.popen.args)

    def stop(self, how=signal.SIGTERM):
        """Signal this process alone, and return its exit status."""
        self.popen.send_signal(how)
        return self.popen.wait(60)

    @contextmanager
    def frozen(self):
        """Suspend this process and its descendants. Their sockets stay open."""
        self.popen.send_signal(
            signal.SIGSTOP
        )  # The parent first, so that it forks no more children.
        family = self.family()
        try:
            signal_all(family, signal.SIGSTOP)
            yield
        finally:
            signal_all(family, signal.SIGCONT)

    def ports(self):
        """The local ports of the family's TCP connections."""
        return {link.laddr.port for each in self.family() for link in each.net_connections("tcp")}

    def kill(self):
        """`kill -9` this process and its descendants."""
        family = self.family()
        signal_all(family, signal.SIGKILL)
        self.popen.wait()
        wait_until(lambda: not any(map(is_alive, family)))
