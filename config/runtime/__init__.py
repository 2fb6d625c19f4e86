"""How the web server, the worker and beat start, run and stop."""
