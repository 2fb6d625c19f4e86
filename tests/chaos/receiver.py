"""Receives every webhook of a chaos run, and records each arrival for the checker."""

from collections import Counter

from tests.chaos.checker import Arrival
from tests.fakes.http import Answer, Receiver

# One tenant's responses take this long, so that some send is always in flight.
SLOW_PATH, SLOW_SECONDS = "/slow", 0.3


class LedgerReceiver(Receiver):
    def __init__(self):
        super().__init__(lambda request: Answer(delay=SLOW_SECONDS * (request.path == SLOW_PATH)))
        self.ledger = []
        self.numbers = set()
        self._open = Counter()

    def unanswered(self, ports=None):
        """How many sends await their response: all, or those that came from these ports."""
        now = self._open.copy()
        return sum(count for port, count in now.items() if ports is None or port in ports)

    def has_scripted_responses(self):
        return bool(self._script)

    def _record(self, request):
        body = request.json()
        number, webhook_id = body["data"]["n"], request.headers["webhook-id"]
        self.ledger.append(Arrival(number, body["id"], webhook_id, request.arrived_at))
        self.numbers.add(number)

    async def _handle(self, raw):
        port = raw.transport.get_extra_info("peername")[1]
        await raw.content.wait_eof()
        self._open[port] += 1
        try:
            return await super()._handle(raw)
        finally:
            self._open[port] -= 1
