from channels_app.providers.meta.provider import Meta

__all__ = ["Meta"]
