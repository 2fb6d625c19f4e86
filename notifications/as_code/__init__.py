"""Configuration as code: exports a tenant's configuration as YAML, and applies such a file."""
