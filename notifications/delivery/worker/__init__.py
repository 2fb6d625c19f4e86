"""The delivery worker: claim, prepare, send and record. Start with `loop.py`."""
