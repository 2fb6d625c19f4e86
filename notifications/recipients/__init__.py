"""Recipients, and their addresses, preferences, topics and suppressions."""
