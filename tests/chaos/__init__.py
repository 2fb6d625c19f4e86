"""Breaks a running install while events flow, and checks what the receiver got."""
