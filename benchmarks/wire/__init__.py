"""Load and receivers. They share cores with what they time, so they are bare protocols."""
