"""A session store that saves only a hash of each key, so that a database copy cannot log in."""

from typing import Any

from django.contrib.sessions.backends import db
from django.utils import timezone

from tenants.models.keys import digest_of


def _hash_key(key: str | None) -> str:
    return digest_of(key or "")[:40]


class SessionStore(db.SessionStore):
    """Overrides only the synchronous methods, because all of our views are synchronous."""

    def load(self) -> dict[str, Any]:
        live = self.model.objects.filter(expire_date__gt=timezone.now())
        if row := live.filter(pk=_hash_key(self.session_key)).first():
            return self.decode(row.session_data)
        self._session_key = None
        return {}

    def exists(self, session_key: str) -> bool:
        return super().exists(_hash_key(session_key))

    def create_model_instance(self, data: dict[str, Any]) -> Any:
        row = super().create_model_instance(data)
        row.pk = _hash_key(row.pk)
        return row

    def delete(self, session_key: str | None = None) -> None:
        super().delete(_hash_key(session_key or self.session_key))
