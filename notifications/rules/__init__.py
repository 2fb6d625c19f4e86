"""Rules and their steps as plain, immutable values."""
