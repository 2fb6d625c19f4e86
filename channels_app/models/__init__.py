from channels_app.models.configs import ChannelConfig
from channels_app.models.whatsapp import WhatsAppApproval, WhatsAppPoll, WhatsAppTemplate

__all__ = ["ChannelConfig", "WhatsAppApproval", "WhatsAppPoll", "WhatsAppTemplate"]
