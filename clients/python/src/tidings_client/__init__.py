"""A client for Tidings. `testing` has a test double, and `django` has an email backend."""

from tidings_client.client import Client
from tidings_client.errors import TidingsError

__all__ = ["Client", "TidingsError"]
