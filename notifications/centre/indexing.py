from collections.abc import Sequence

from notifications.delivery.results import Result


def note(results: Sequence[Result]) -> None:
    """Called in the transaction that records a batch of results, on every channel."""
