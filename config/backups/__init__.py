"""Taking an embedded install's data elsewhere: to a backup, or to PostgreSQL."""


class Refused(Exception):
    """Says why, in words for the operator."""
