"""Routes: the groups of addresses that a config can fail to reach while it reaches the others.

A route that fails gets a lane of its own, and so its own circuit breaker. While that is open, the
config's main lane lists the route in `held_routes`, and moves the route's deliveries there.
"""

from hashlib import sha256

import phonenumbers

from channels_app.messages import Channel
from notifications.sql.lanes import LaneState

# A lane's key has room for this much. A longer name is cut, and ends in a hash.
MAX_NAME_LENGTH = 28
# The oldest is dropped from a longer list. Its next failure lists it again.
MAX_HELD_ROUTES = 100
UNKNOWN_PLATFORM = "other-devices"


def route_of(channel: str, address: str, platform: str = "") -> str:
    """An email's domain, a number's country or a device's platform. Other channels have none."""
    if channel == Channel.PUSH:
        return platform or UNKNOWN_PLATFORM
    if channel in (Channel.SMS, Channel.WHATSAPP):
        number = phonenumbers.parse(address)
        return phonenumbers.region_code_for_number(number) or f"+{number.country_code}"
    domain = address.rpartition("@")[2].lower() if channel == Channel.EMAIL else ""
    if len(domain) > MAX_NAME_LENGTH:
        return f"{domain[: MAX_NAME_LENGTH - 9]}~{sha256(domain.encode()).hexdigest()[:8]}"
    return domain


def is_held(main: LaneState, route: str) -> bool:
    return route in main.held_routes.split()


def set_held(main: LaneState, route: str, held: bool) -> None:
    others = [each for each in main.held_routes.split() if each != route]
    main.held_routes = " ".join([*others, route][-MAX_HELD_ROUTES:] if held else others)
