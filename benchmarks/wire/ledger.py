"""Numbers the messages, and checks that each arrives exactly once."""

import time
from collections.abc import Sequence

STALL_SECONDS = 45


class DeliveryError(Exception):
    pass


class Ledger:
    def __init__(self) -> None:
        self.issued = 0
        # By time.monotonic().
        self.arrivals: dict[int, float] = {}
        self.faults: list[str] = []

    @property
    def outstanding(self) -> int:
        return self.issued - len(self.arrivals)

    def issue(self, count: int) -> range:
        self.issued += count
        return range(self.issued - count, self.issued)

    def record(self, number: int) -> None:
        if number in self.arrivals:
            self.faults.append(f"message {number} arrived again")
        elif number >= self.issued:
            self.faults.append(f"message {number} was never sent")
        else:
            self.arrivals[number] = time.monotonic()

    def check(self) -> None:
        if self.faults:
            raise DeliveryError(f"{len(self.faults)} wrong arrival(s); first, {self.faults[0]}.")

    def wait_for(self, numbers: Sequence[int]) -> float:
        """Return when the last of these arrived. Gives up once nothing at all is arriving."""
        seen, deadline = -1, 0.0
        for number in numbers:
            while number not in self.arrivals:
                self.check()
                if len(self.arrivals) > seen:
                    seen, deadline = len(self.arrivals), time.monotonic() + STALL_SECONDS
                elif time.monotonic() > deadline:
                    lost = sum(each not in self.arrivals for each in numbers)
                    raise DeliveryError(f"{lost} of {len(numbers)} messages never arrived.")
                time.sleep(0.05)
        self.check()
        return max(self.arrivals[number] for number in numbers)
