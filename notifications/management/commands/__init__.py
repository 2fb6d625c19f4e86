"""The commands that export and apply a tenant's configuration, one in each module."""
