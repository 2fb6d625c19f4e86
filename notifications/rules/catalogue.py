"""A tenant's active rules as cached values, and which of them apply to a type and a source."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import translate
from functools import lru_cache
from typing import Any

from notifications import models
from notifications.rules.steps import Step
from tenants.profile import MAX_CACHED_TENANTS


@dataclass(frozen=True, slots=True, eq=False)
class Rule:
    """A direct send is a rule with no key."""

    steps: Sequence[Step]
    key: str = ""
    event_type: str = ""
    source: str = ""
    condition: str = ""
    to: Sequence[Any] = ()
    category: str = ""
    required: bool = False
    priority: int | None = None
    ttl: int | None = None
    # Its steps are already the snapshots that deliveries keep.
    copied: bool = False

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> "Rule":
        others = {name: values[name] for name in cls.__slots__[1:] if name in values}
        return cls([Step.from_dict(step) for step in values["steps"]], **others)

    def to_dict(self) -> dict[str, Any]:
        values = {name: getattr(self, name) for name in self.__slots__}
        return values | {"steps": [step.to_dict() for step in self.steps]}

    def selects(self, event_type: str, source: str) -> bool:
        return self.source in ("", source) and bool(_pattern(self.event_type or "*")(event_type))


@lru_cache(20_000)
def _pattern(event_type: str) -> Callable[[str], Any]:
    """Compile an event type's pattern, in which only `*` is special."""
    return re.compile(translate(re.sub(r"([?[])", r"[\1]", event_type))).match


@lru_cache(MAX_CACHED_TENANTS)
def rules_of(tenant_id: int, version: int) -> list[Rule]:
    rows = models.Rule.objects.filter(tenant_id=tenant_id, active=True).order_by("pk")
    return [Rule.from_dict(values) for values in rows.values()]


@lru_cache(20_000)
def rules_for(tenant_id: int, version: int, event_type: str, source: str) -> list[Rule]:
    return [rule for rule in rules_of(tenant_id, version) if rule.selects(event_type, source)]
