"""The gRPC entry point: its schema, its methods and its request handler."""
