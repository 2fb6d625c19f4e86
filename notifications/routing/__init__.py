"""Turns stored events into notifications and deliveries, as the rules say."""
