"""Waking workers, running their drains, and shutting them down."""
