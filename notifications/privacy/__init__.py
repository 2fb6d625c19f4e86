"""Personal data: exporting and erasing a recipient, and deleting old data."""
