"""The hot path's hand-written SQL. `dialect` holds all that differs between the databases."""
