"""The email format: addresses, headers, and writing and reading MIME."""
