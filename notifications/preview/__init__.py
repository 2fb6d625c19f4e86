"""Shows what an event or a template would produce, without storing or sending anything."""
