"""Runs a page's examples, from its first block to its last."""

import re
import time
from collections import deque

from tests.harness import Client
from tests.manual import not_run, notation

SERVER = re.compile(r"make run|tidings up|honcho start")
READS_ONLY = re.compile(r"api \S+")
LOGIN = {"username": "root@example.com", "password": "a long pass phrase"}
PROMPTS = {
    "Email:": LOGIN["username"],
    "Password:": LOGIN["password"],
    "(again):": LOGIN["password"],
}


def eventually(step, patient):
    """Messages are sent in the background, so a read may have to be repeated."""
    deadline = time.monotonic() + 30 * patient
    while True:
        try:
            return step()
        except AssertionError:
            if time.monotonic() > deadline:
                raise
        time.sleep(0.1)


class Reader:
    """`swaps` replace the page's hosts and names. A function among `values` is called on use."""

    def __init__(self, page, terminal):
        self.blocks = deque(page.blocks)
        self.terminal, self.install = terminal, terminal.install
        self.swaps = {"8000": str(self.install.port)}
        self.values = {}

    def remember(self, **values):
        self.values |= values
        self.terminal.export(**values)

    def become(self, tenant):
        """Use this tenant as the page's `acme`."""
        self.tenant = tenant
        self.swaps["acme"] = tenant.slug
        self.remember(API_KEY=tenant.api_key, INGEST_SECRET=tenant.ingest_secret)

    def swapped(self, text):
        shown = "|".join(map(re.escape, self.swaps))
        return re.sub(shown, lambda found: self.swaps[found[0]], text)

    def take(self, language):
        """Return the next block, for the test to run."""
        block = self.blocks.popleft()
        assert block.language == language, f"{block.place} is not {language}"
        return self.swapped(block.text)

    def follow(self, count=1):
        """Run the next blocks of requests or commands."""
        for _ in range(count):
            block = self.blocks.popleft()
            print(f"Following {block.place}")
            assert block.language in ("http", "sh"), f"No test runs {block.place}."
            if block.language == "http":
                for text in block.text.split("\n\n"):
                    self._request(notation.request(self.swapped(text)))
            else:
                for command in notation.commands(block.text):
                    self._command(command)

    def finish(self):
        self.follow(len(self.blocks))

    def _filled(self, text):
        def value(name):
            given = self.values[name[1]]
            return str(given() if callable(given) else given)

        return notation.VARIABLE.sub(value, text)

    def _check(self, shown, printed):
        if shown.strip():
            self.remember(**notation.named_values(shown, printed))

    def _request(self, request):
        path = self._filled(re.sub(r"^T\b", self.swapped("/api/v1/tenants/acme"), request["path"]))
        key = self.values["API_KEY"] if request["path"].startswith("T") else None
        headers = {name: self._filled(value) for name, value in request["headers"].items()}
        body = self._filled(request["body"]).encode()

        def ask():
            client = Client(self.install.url, key)
            reply = client.request(request["method"], path, body=body, headers=headers)
            reply.expect(int(request["status"]))
            self._check(request["shown"], reply.body)

        eventually(ask, patient=request["method"] == "GET")

    def _command(self, command):
        line, shown = self.swapped(command.line), self.swapped(command.shown)
        if stand_in := not_run.stand_in_for(line):
            stand_in(self, notation.Command(line).words)
        elif SERVER.match(line):
            self.note_demo_key(self.terminal.serve(line))
        elif line.endswith("createsuperuser"):
            self.terminal.converse(line, PROMPTS)
        else:
            patient = bool(READS_ONLY.fullmatch(line))
            eventually(lambda: self._check(shown, self.terminal.run(line)), patient)

    def note_demo_key(self, printed):
        if key := re.search(r"Bearer (tk_\w+)", printed):
            self.swaps["tk_…"] = key[1]
