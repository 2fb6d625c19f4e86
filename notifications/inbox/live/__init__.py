"""Live inbox updates: STOMP over the WebSocket at `/ws`."""
