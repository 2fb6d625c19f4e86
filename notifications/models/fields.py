"""Model fields and field options that the models share. Migrations import this module."""

from typing import Any

from uuid_utils.compat import uuid7

from tenants import jsontext
from tenants.crypto import AnyValueTextField


def new_id() -> Any:
    """Returns a UUIDv7. These grow with time, so they sort lists and keep index writes together."""
    return uuid7()


class JsonTextField(AnyValueTextField):
    """JSON kept as text: jsonb reorders keys, reformats numbers and rejects NUL."""

    def from_db_value(self, value: str | None, *_: Any) -> Any:
        return None if value is None else jsontext.loads(value)

    def to_python(self, value: Any) -> Any:
        return value

    def get_prep_value(self, value: Any) -> str | None:
        return None if value is None else jsontext.dumps(value)


# For the tables that every message writes to. A database constraint would lock the parent's row
# and run a trigger for each insert; Django still cascades deletes. Indexes are declared by hand.
UNCHECKED: dict[str, Any] = {"db_constraint": False, "db_index": False}
