"""The form on the preference page: its on/off switches, and the changes that a POST makes."""

from collections.abc import Iterator
from gettext import NullTranslations
from typing import Any, NamedTuple

from django.http import QueryDict

from channels_app.configs import configs_of
from channels_app.messages import Channel
from notifications.content.default_message import humanise
from notifications.models import Feed
from notifications.recipients import preferences
from notifications.recipients.links import PreferenceLink
from notifications.recipients.people import PERSONAL_CHANNELS, channels_of
from notifications.rules.catalogue import rules_of

# ("categories", name) or ("rules", key); None means a whole channel.
Scope = tuple[str, str] | None


class Switch(NamedTuple):
    scope: Scope
    channel: str
    on: bool

    @property
    def name(self) -> str:
        return ":".join([self.channel, *(self.scope or ())])

    @property
    def keys(self) -> preferences.ChoiceKeys:
        return (*(self.scope or ("channels",)), self.channel)


class PreferenceForm:
    def __init__(self, link: PreferenceLink, version: int, own: dict[str, Any]) -> None:
        self.link, self.own = link, own
        self.defaults = preferences.defaults_of(link.tenant_id, version)
        self.offered = _channels_by_scope(link, version, [own, self.defaults])

    def __iter__(self) -> Iterator[Switch]:
        for scope, channels in self.offered.items():
            for channel in Channel:
                if channel in channels:
                    yield Switch(scope, channel.value, self._is_on(scope, channel.value))

    def is_subscribed(self) -> bool:
        """Whether emails like the one that held the link are still sent."""
        return self._is_allowed(self.own, self.link.scope, Channel.EMAIL)

    def groups(self, translations: NullTranslations) -> list[dict[str, Any]]:
        labels, _ = _channel_labels(translations), translations.gettext
        groups: dict[Scope, dict[str, Any]] = {
            scope: {"title": scope_title(scope) or _("Other messages"), "switches": []}
            for scope in self.offered
        }
        groups[None]["title"] = _("All notifications")
        groups[None]["hint"] = _("Turn a channel off to stop everything sent on it.")
        for switch in self:
            groups[switch.scope]["switches"].append((switch, labels[switch.channel]))
        return list(groups.values())

    def changes_in(self, post: QueryDict) -> dict[str, Any]:
        """Only the switches that were changed, so that a stale page undoes no later choice."""
        changed = {
            switch.keys: switch.name in post
            for switch in self
            if post.get(f"was:{switch.name}") == ("off" if switch.name in post else "on")
        }
        return preferences.as_changes(changed)

    def _is_on(self, scope: Scope, channel: str) -> bool:
        if scope:
            # Show the choice for this scope even while its whole channel is off.
            on = {name: True for name, value in self.own.get("channels", {}).items() if value}
            return self._is_allowed({**self.own, "channels": on}, scope, channel)
        default = self.defaults.get("channels", {}).get(channel, True)
        chosen = (each for each, channels in self.offered.items() if each and channel in channels)
        return self.own.get("channels", {}).get(channel, default) or any(
            self._is_allowed(self.own, each, channel) for each in chosen
        )

    def _is_allowed(self, own: dict[str, Any], scope: Scope, channel: str) -> bool:
        names = dict([scope] if scope else [])
        category, rule = names.get("categories", ""), names.get("rules", "")
        return not preferences.opt_out_reason(own, self.defaults, channel, category, rule)


def scope_title(scope: Scope) -> str:
    """The scope's name for people, or "" for a whole channel and for direct sends."""
    if not scope or scope == preferences.scope_of("", ""):
        return ""
    kind, name = scope
    # A rule's key has hyphens where a category could have spaces.
    return humanise(name.replace("-", " ") if kind == "rules" else name)


def unsubscribe_changes(link: PreferenceLink) -> dict[str, Any]:
    switches = (Switch(link.scope, channel, False) for channel in link.one_click_channels)
    return preferences.as_changes({switch.keys: switch.on for switch in switches})


def _channels_by_scope(
    link: PreferenceLink, version: int, stored: list[dict[str, Any]]
) -> dict[Scope, set[str]]:
    """The switches to show: the link's own scope first, and whole channels last."""
    reachable = set(PERSONAL_CHANNELS if link.recipient else channels_of(link.address))
    always = set(link.one_click_channels)
    used = [(link.scope, set(always))] if link.scope else []
    for rule in rules_of(link.tenant_id, version):
        channels = {step.channel for step in rule.steps} & reachable
        if channels and not rule.required:
            used.append((preferences.scope_of(rule.category, rule.key), channels))
    # No rule names the category of a direct send, so it is taken from the stored choices.
    in_use = always.union(*(channels for _, channels in used), _sending_channels(link, version))
    in_use &= reachable
    for choices in stored:
        always |= choices.get("channels", {}).keys() & in_use
        chosen = _direct_send_choices(choices)
        used += [(scope, named) for scope, each in chosen if (named := each.keys() & in_use)]
    spellings = preferences.spellings_of(scope for scope, _ in used)
    offered: dict[Scope, set[str]] = {}
    for scope, channels in used:
        offered.setdefault(spellings[scope], set()).update(channels)
    return {**offered, None: always.union(*offered.values())}


def _direct_send_choices(choices: dict[str, Any]) -> Iterator[tuple[tuple[str, str], Any]]:
    """The choices that can apply to a direct send: for each category, and for having none."""
    for name, channels in sorted(choices.get("categories", {}).items()):
        yield ("categories", name), channels
    kind, name = preferences.scope_of("", "")
    yield (kind, name), choices.get(kind, {}).get(name, {})


def _sending_channels(link: PreferenceLink, version: int) -> set[str]:
    """The channels that the tenant has a config for, and the inbox once it has been used."""
    channels = {config.channel for config in configs_of(link.tenant_id, version).by_id.values()}
    has_inboxes = Feed.objects.filter(tenant=link.tenant_id).exists()
    return channels | {Channel.IN_APP} if has_inboxes else channels


def _channel_labels(translations: NullTranslations) -> dict[str, str]:
    return {
        Channel.EMAIL: translations.gettext("Email"),
        Channel.SMS: translations.gettext("Text message"),
        Channel.PUSH: translations.gettext("Push notification"),
        Channel.WHATSAPP: translations.gettext("WhatsApp"),
        Channel.IN_APP: translations.gettext("In the app"),
    }
