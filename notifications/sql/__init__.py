"""Hand-written SQL for the hot path. `dialect` holds what differs between the databases."""
