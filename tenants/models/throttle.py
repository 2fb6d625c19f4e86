from django.db import models


class ThrottleCount(models.Model):
    """The number of recent attempts at a throttled action, such as logging in to one account."""

    digest = models.CharField(max_length=64, primary_key=True)
    count = models.PositiveIntegerField(default=0)
    until = models.DateTimeField(db_index=True)

    class Meta:
        db_table = "tenants_tries"

    def __str__(self) -> str:
        return f"{self.count} until {self.until}"
