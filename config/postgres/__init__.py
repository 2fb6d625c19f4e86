"""A PostgreSQL backend that survives a frozen server or client process, which no setting can do."""
