"""In-app inboxes: adding notifications, their read state, and live updates over WebSockets."""
