from django.db import models


class Submission(models.Model):
    """A form that was posted to the admin. Posting it again must not repeat its action."""

    digest = models.CharField(max_length=64, primary_key=True)
    # Empty until the request ends. It may hold a secret or personal data, so it is encrypted with
    # a key that is derived from the request and never stored.
    response = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)

    def __str__(self) -> str:
        return f"Posted at {self.created_at}"
