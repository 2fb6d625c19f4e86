"""Breaks a running install while events flow, and judges it by what the receiver got."""
