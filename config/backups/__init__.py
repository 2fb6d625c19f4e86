"""Copies an embedded install's data to a backup folder or to PostgreSQL."""


class DataCopyError(Exception):
    """A backup or a move cannot continue. The message is shown to the operator."""
