"""End-to-end benchmarks of Tidings and its peers. See `python -m benchmarks --help`."""
