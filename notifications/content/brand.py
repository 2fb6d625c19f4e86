"""A tenant's name, logo, colour and footer, with the defaults filled in."""

from collections.abc import Mapping
from typing import Any, NamedTuple

DEFAULT_COLOR = "#3b4fd8"


class Brand(NamedTuple):
    name: str
    logo_url: str
    color: str
    footer: str

    @classmethod
    def of(cls, tenant: Mapping[str, Any]) -> "Brand":
        """Takes the `tenant` variable of a template's context."""
        branding = tenant["branding"]
        return cls(
            tenant["name"] or tenant["slug"],
            branding.get("logo_url", ""),
            branding.get("color", DEFAULT_COLOR),
            branding.get("footer", ""),
        )

    @property
    def readable_color(self) -> str:
        """The colour, or near-black if it is too pale to read against white."""
        digits = self.color[1:]
        channels = bytes.fromhex(digits if len(digits) == 6 else "".join(d * 2 for d in digits))
        red, green, blue = ((value / 255) ** 2.2 for value in channels)
        luminance = 0.2126 * red + 0.7152 * green + 0.0722 * blue
        return self.color if luminance < 0.25 else "#1f2430"
