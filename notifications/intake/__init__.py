"""Validates and stores incoming events. Start reading at `accept.py`."""
