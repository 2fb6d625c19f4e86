from channels_app.models.configs import ChannelConfig

__all__ = ["ChannelConfig"]
