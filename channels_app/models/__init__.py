from channels_app.models.configs import ChannelConfig
from channels_app.models.whatsapp import (
    WhatsAppApproval,
    WhatsAppContact,
    WhatsAppPoll,
    WhatsAppTemplate,
)

__all__ = [
    "ChannelConfig",
    "WhatsAppApproval",
    "WhatsAppContact",
    "WhatsAppPoll",
    "WhatsAppTemplate",
]
