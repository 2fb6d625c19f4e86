"""Everything that happens to a delivery once routing has stored it."""
