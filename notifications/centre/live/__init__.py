"""`/ws`: the inboxes, live, over STOMP."""
