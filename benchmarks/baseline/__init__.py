"""The usual design, done well: a DRF view, two inserts, and one Celery task per delivery."""
