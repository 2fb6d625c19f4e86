from collections.abc import Sequence
from datetime import datetime

from notifications.delivery.results import Result


def receive(results: Sequence[Result], now: datetime) -> None:
    """Called in the transaction that records a batch of results, on every channel."""
