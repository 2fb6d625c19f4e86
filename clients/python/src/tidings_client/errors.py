from collections.abc import Sequence

from tidings_client.types import FieldError


class TidingsError(Exception):
    """A call failed.

    `code` is the problem document's, or else `connection_failed`, `timeout` or
    `unexpected_response`. `status` is None if no response came. To repeat the call later without
    sending twice, pass it this error's `idempotency_key`.
    """

    # The defaults let pickle rebuild the error, as task queues do.
    def __init__(
        self,
        detail: str,
        *,
        code: str = "",
        status: int | None = None,
        errors: Sequence[FieldError] = (),
    ) -> None:
        super().__init__(detail)
        self.detail = detail
        self.code = code
        self.status = status
        self.errors = list(errors)
        self.idempotency_key: str | None = None

    def __str__(self) -> str:
        return f"{self.code}: {self.detail}"
