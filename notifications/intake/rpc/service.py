"""The gRPC handler: decodes requests, calls the methods, and maps errors to status codes."""

import asyncio
import logging
from concurrent.futures import Executor, ThreadPoolExecutor
from typing import Any

import grpc
from django.db import close_old_connections
from google.protobuf.json_format import ParseDict
from google.protobuf.message import DecodeError
from google.protobuf.message_factory import GetMessageClass

from channels_app.transport.sender import log_exception
from notifications.intake.rpc.methods import METHODS
from notifications.intake.rpc.schema import SERVICE
from tenants import jsontext
from tenants.api import problems

logger = logging.getLogger(__name__)
STATUS_CODES = {
    400: grpc.StatusCode.INVALID_ARGUMENT,
    401: grpc.StatusCode.UNAUTHENTICATED,
    403: grpc.StatusCode.PERMISSION_DENIED,
    404: grpc.StatusCode.NOT_FOUND,
    413: grpc.StatusCode.RESOURCE_EXHAUSTED,
    422: grpc.StatusCode.ALREADY_EXISTS,
    429: grpc.StatusCode.RESOURCE_EXHAUSTED,
    503: grpc.StatusCode.UNAVAILABLE,
}
# Details are sent as metadata, which clients limit to 8 KB. One character may need twelve bytes.
MAX_DETAILS_LENGTH = 500


def build_handler(threads: Executor) -> Any:
    """Builds the handler. Only pool threads use the database, so slow clients cannot block it."""
    # Routing may take seconds, and must not take the threads that accept events.
    routing = ThreadPoolExecutor(1, "rpc-routing")
    methods = {
        method.name: _method_handler(method, threads if method.name == "SendEvent" else routing)
        for method in SERVICE.methods
    }
    return grpc.method_handlers_generic_handler(SERVICE.full_name, methods)


def _method_handler(method: Any, threads: Executor) -> Any:
    request_class, response_class = map(GetMessageClass, (method.input_type, method.output_type))

    def run_method(body: bytes, authorization: str) -> bytes:
        close_old_connections()
        try:
            request = request_class.FromString(body)
        except DecodeError:
            detail = f"This is not a {method.input_type.name}."
            raise problems.Problem(400, "invalid", detail) from None
        result = METHODS[method.name](request, authorization)
        return ParseDict(result, response_class(), ignore_unknown_fields=True).SerializeToString()

    async def call(body: bytes, context: Any) -> bytes:
        authorization = dict(context.invocation_metadata()).get("authorization", "")
        try:
            return await asyncio.wrap_future(threads.submit(run_method, body, authorization))
        except Exception as error:
            return await context.abort(*_status_of(error, method.name))

    return grpc.unary_unary_rpc_method_handler(call)


def _status_of(error: Exception, method: str) -> tuple[grpc.StatusCode, str]:
    response = problems.handle_exception(error, None)
    if response is None:
        log_exception(method, error)
        return grpc.StatusCode.INTERNAL, "internal_error: The server's log says where."
    problem = jsontext.loads(response.content)
    fields = {"route": method, "status": response.status_code, "code": problem["code"]}
    logger.warning("Call failed", extra=fields)
    details = f"{problem['code']}: {problem['detail']}"[:MAX_DETAILS_LENGTH]
    return STATUS_CODES.get(response.status_code, grpc.StatusCode.UNKNOWN), details
