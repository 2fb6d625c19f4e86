"""A tenant's active rules as plain values, and which of them an event's type and source select."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fnmatch import translate
from functools import lru_cache
from typing import Any

from notifications import models
from tenants.profile import CACHED_TENANTS


@dataclass(frozen=True, slots=True, eq=False)
class Rule:
    """A direct send is a rule with no key."""

    steps: Sequence[dict[str, Any]]
    key: str = ""
    event_type: str = ""
    source: str = ""
    condition: str = ""
    to: Sequence[Any] = field(default_factory=tuple)
    category: str = ""
    required: bool = False
    priority: int | None = None
    ttl: int | None = None
    # Its steps are already the copies that deliveries keep.
    copied: bool = False

    def selects(self, event_type: str, source: str) -> bool:
        return self.source in ("", source) and bool(_pattern(self.event_type or "*")(event_type))


@lru_cache(20_000)
def _pattern(event_type: str) -> Callable[[str], Any]:
    """Only `*` is special."""
    return re.compile(translate(re.sub(r"([?[])", r"[\1]", event_type))).match


@lru_cache(CACHED_TENANTS)
def rules_of(tenant_id: int, version: int) -> list[Rule]:
    rows = models.Rule.objects.filter(tenant_id=tenant_id, active=True).order_by("pk")
    return [Rule(*values) for values in rows.values_list(*Rule.__slots__[:-1])]


@lru_cache(20_000)
def selected(tenant_id: int, version: int, event_type: str, source: str) -> list[Rule]:
    return [rule for rule in rules_of(tenant_id, version) if rule.selects(event_type, source)]
