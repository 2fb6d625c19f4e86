from importlib import import_module

from django.apps import AppConfig


class Config(AppConfig):
    name = "config"

    def ready(self) -> None:
        # Any process may wake a worker, so each needs the Celery app as its default.
        import_module("config.celery")
