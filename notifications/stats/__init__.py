"""Delivery statistics: hourly rollups, lifetime totals, and summaries of them."""
