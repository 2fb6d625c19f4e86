"""Every HTTP view and route of this app, with one module for each resource."""
