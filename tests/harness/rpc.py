"""A gRPC client that, like grpcurl, learns the service from the server's reflection."""

import grpc
from google.protobuf.descriptor_pool import DescriptorPool
from google.protobuf.json_format import MessageToDict
from google.protobuf.message_factory import GetMessageClass
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import (
    ProtoReflectionDescriptorDatabase,
)

SERVICE = "tidings.v1.NotificationProcessor"
OPTIONS = [
    ("grpc.enable_http_proxy", 0),
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 100),
]


class RpcClient:
    """with RpcClient(install) as rpc: rpc.call("SendEvent", tenant, type="order.shipped")"""

    def __init__(self, install):
        self.channel = grpc.insecure_channel(f"127.0.0.1:{install.grpc_port}", OPTIONS)
        self.health(wait_for_ready=True)
        self.reflection = ProtoReflectionDescriptorDatabase(self.channel)
        self.pool = DescriptorPool(self.reflection)
        self.methods = self.pool.FindServiceByName(SERVICE).methods_by_name

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.channel.close()

    def health(self, service="", **options):
        request = health_pb2.HealthCheckRequest(service=service)
        answer = health_pb2_grpc.HealthStub(self.channel).Check(request, timeout=60, **options)
        return answer.ServingStatus.Name(answer.status)

    def call(self, method, client, *, token=None, **fields):
        """Call as the tenant's client, or with another token; "" sends none."""
        described = self.methods[method]
        request = GetMessageClass(described.input_type)(**{"tenant": client.slug, **fields})
        token = client.api_key if token is None else token
        body = self.channel.unary_unary(f"/{SERVICE}/{method}")(
            request.SerializeToString(),
            metadata=[("authorization", f"Bearer {token}")] if token else [],
            timeout=60,
        )
        return MessageToDict(
            GetMessageClass(described.output_type).FromString(body),
            preserving_proto_field_name=True,
            always_print_fields_with_no_presence=True,
        )
