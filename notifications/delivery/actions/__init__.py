"""What people ask for: replay, cancel and test send."""
