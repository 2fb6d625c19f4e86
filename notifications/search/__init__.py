"""Full-text search of notifications: `indexing.py` writes the index, and `find.py` queries it."""
