"""Numbers the messages, and checks that each arrives exactly once."""

import time
from collections.abc import Sequence

MAX_STALL_SECONDS = 45


class DeliveryError(Exception):
    pass


class ArrivalTracker:
    def __init__(self) -> None:
        self.total = 0
        # By time.monotonic().
        self.arrivals: dict[int, float] = {}
        self.errors: list[str] = []

    @property
    def outstanding(self) -> int:
        return self.total - len(self.arrivals)

    def reserve(self, count: int) -> range:
        self.total += count
        return range(self.total - count, self.total)

    def record(self, number: int) -> None:
        if number in self.arrivals:
            self.errors.append(f"message {number} arrived again")
        elif number >= self.total:
            self.errors.append(f"message {number} was never sent")
        else:
            self.arrivals[number] = time.monotonic()

    def check(self) -> None:
        if self.errors:
            raise DeliveryError(f"{len(self.errors)} wrong arrival(s); first, {self.errors[0]}.")

    def wait_for(self, numbers: Sequence[int]) -> float:
        """Wait for these messages, and return the last one's arrival time. Fail on a stall."""
        seen, deadline = -1, 0.0
        for number in numbers:
            while number not in self.arrivals:
                self.check()
                if len(self.arrivals) > seen:
                    seen, deadline = len(self.arrivals), time.monotonic() + MAX_STALL_SECONDS
                elif time.monotonic() > deadline:
                    lost = sum(each not in self.arrivals for each in numbers)
                    raise DeliveryError(f"{lost} of {len(numbers)} messages never arrived.")
                time.sleep(0.05)
        self.check()
        return max(self.arrivals[number] for number in numbers)
