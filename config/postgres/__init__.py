"""Django's PostgreSQL backend, made so that neither side waits for ever on the other."""
