"""The load generator and the receivers. They are minimal, to leave the CPU to what is timed."""
