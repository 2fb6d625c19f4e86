"""Times Tidings end to end beside its peers. See `python -m benchmarks --help`."""
