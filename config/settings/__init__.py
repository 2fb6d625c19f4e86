"""Settings, read from the environment. docs/settings.md lists every variable."""

from config.settings.access import *  # noqa: F403
from config.settings.admin import *  # noqa: F403
from config.settings.limits import *  # noqa: F403
from config.settings.monitoring import *  # noqa: F403
from config.settings.services import *  # noqa: F403
from config.settings.site import *  # noqa: F403
