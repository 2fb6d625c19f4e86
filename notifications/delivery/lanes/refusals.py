"""Notices a config that refuses every message in the same words, and so is itself at fault.

No list of a vendor's account errors is complete, so this catches those that a provider missed.
"""

import re
from hashlib import sha256
from typing import TYPE_CHECKING, NamedTuple

from channels_app.errors import BadConfig, Refused, RefusedByConfig
from notifications.sql.lanes import LaneState
from tenants import jsontext

if TYPE_CHECKING:
    from notifications.delivery.worker.results import Result

# This many addresses in a row, with no message accepted in between.
THRESHOLD = 5
MAX_KEPT = 20
# Addresses, and words with a digit such as a queue id, differ from one reply to the next.
_VARYING = re.compile(r"\S*[@\d]\S*")


class Refusal(NamedTuple):
    delivery_id: str
    # Hashes, because erasure does not cover lanes.
    address: str
    words: str


def latest(lane: LaneState) -> list[Refusal]:
    return [Refusal(*each) for each in jsontext.loads(lane.refusals or "[]")]


def blame_config(lane: LaneState) -> bool:
    return len({each.address for each in latest(lane)}) >= THRESHOLD


def count(lane: LaneState, result: "Result") -> bool:
    """Add the result to the lane's run of refusals. Returns whether to blame the config for it."""
    if not isinstance(result.error, Refused | RefusedByConfig):
        if result.outcome and isinstance(result.error, BadConfig | None):
            lane.refusals = ""
        return False
    if result.is_repeat:
        return False
    words = _hash(" ".join(_VARYING.sub("", str(result.error)).split()))
    run = [each for each in latest(lane) if each.words == words]
    run = [*run, Refusal(str(result.row.id), _hash(result.row.address), words)][-MAX_KEPT:]
    lane.refusals = jsontext.dumps(run)
    return blame_config(lane)


def _hash(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()[:12]
