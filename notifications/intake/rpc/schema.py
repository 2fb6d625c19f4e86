"""Loads the gRPC schema from the descriptor that `make proto` compiles from tidings.proto.

Unlike generated code, a descriptor is not tied to a version of protobuf.
"""

from importlib.resources import files

from google.protobuf import descriptor_pb2, descriptor_pool

_compiled = descriptor_pb2.FileDescriptorSet.FromString(
    files(__package__).joinpath("tidings.binpb").read_bytes()
)
_pool = descriptor_pool.Default()
_pool.AddSerializedFile(_compiled.file[0].SerializeToString())

SERVICE = _pool.FindServiceByName("tidings.v1.NotificationProcessor")
