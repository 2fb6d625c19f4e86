"""Marker values to use as secrets, and the search for them."""

import secrets
from base64 import b64encode, urlsafe_b64encode

from rest_framework import serializers

from channels_app.providers.registry import providers

# Characters that each kind of escaping writes differently.
SPECIAL_CHARACTERS = "+/=&<'\""


def encodings(core):
    """Return a marker's encodings. Escaping does not change its core, but base64 and hex do."""
    raw = core.encode()
    groups = [raw[skip:][: (len(raw) - skip) // 3 * 3] for skip in range(3)]
    encoded = [encode(group) for group in groups for encode in (b64encode, urlsafe_b64encode)]
    return {raw, raw.hex().encode(), *encoded}


class Markers:
    def __init__(self):
        self.names = {}

    def note(self, name, secret):
        """Also search for this secret, which was made elsewhere."""
        self.names[secret] = name
        return secret

    def new(self, name):
        return self.note(name, f"m{secrets.token_hex(12)}")

    def found_in(self, content):
        # Pages repeat most of their lines.
        content = b"\n".join(set(content.split(b"\n")))
        return {
            name
            for core, name in self.names.items()
            if any(encoding in content for encoding in encodings(core))
        }

    def for_provider(self, kind, usual):
        """A marked value for each write-only setting. `usual` are settings that work."""
        fields = providers()[kind].settings_schema().fields
        return {
            name: self._for_field(f"{'-'.join(kind)} {name}", field, usual.get(name))
            for name, field in fields.items()
            if field.write_only
        }

    def _for_field(self, name, field, usual):
        core = self.new(name)
        if isinstance(field, serializers.DictField):
            return dict.fromkeys(usual, SPECIAL_CHARACTERS + core)
        if isinstance(usual, dict):
            return usual | {"private_key_id": core}
        if str(usual).startswith("http"):
            return f"{'/'.join(usual.split('/')[:3])}/hooks/{core}"
        for value in (
            SPECIAL_CHARACTERS + core,
            core,
            f"whsec_{b64encode(core.encode()).decode()}",
        ):
            try:
                return field.run_validation(value)
            except serializers.ValidationError:
                continue
        raise AssertionError(f"No marker fits {name}.")
