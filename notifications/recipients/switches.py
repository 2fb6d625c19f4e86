"""What the preference page offers a reader, and what a submitted page changes."""

from collections.abc import Iterator
from gettext import NullTranslations
from typing import Any, NamedTuple

from django.http import QueryDict

from channels_app.messages import Channel
from notifications.content.default import readable
from notifications.recipients import preferences
from notifications.recipients.links import Link
from notifications.recipients.people import PERSONAL_CHANNELS
from notifications.routing.rules import rules_of

# ("categories", name) or ("rules", key); None stands for a whole channel.
Scope = tuple[str, str] | None


class Switch(NamedTuple):
    scope: Scope
    channel: str
    on: bool

    @property
    def name(self) -> str:
        return ":".join([self.channel, *(self.scope or ())])


class Switches:
    def __init__(self, link: Link, version: int, own: dict[str, Any]) -> None:
        self.link, self.own = link, own
        self.defaults = preferences.defaults_of(link.tenant_id, version)
        self.offered = _offered(link, version)

    def __iter__(self) -> Iterator[Switch]:
        for scope, channels in self.offered.items():
            for channel in Channel:
                if channel in channels:
                    yield Switch(scope, channel.value, self._shown_on(scope, channel.value))

    def subscribed(self) -> bool:
        """Whether emails like the one that held the link are still sent."""
        return self._allowed(self.own, self.link.scope, Channel.EMAIL)

    def groups(self, words: NullTranslations) -> list[dict[str, Any]]:
        labels = _channel_labels(words)
        groups: dict[Scope, dict[str, Any]] = {
            scope: {"title": subject_of(scope) or words.gettext("Other messages"), "switches": []}
            for scope in self.offered
        }
        groups[None]["title"] = words.gettext("All notifications")
        groups[None]["hint"] = words.gettext("Turn a channel off to stop everything sent on it.")
        for switch in self:
            groups[switch.scope]["switches"].append((switch, labels[switch.channel]))
        return list(groups.values())

    def _shown_on(self, scope: Scope, channel: str) -> bool:
        if scope:
            # A choice stays in view while its whole channel is off.
            on = {name: True for name, value in self.own.get("channels", {}).items() if value}
            return self._allowed({**self.own, "channels": on}, scope, channel)
        usual = self.defaults.get("channels", {}).get(channel, True)
        chosen = (each for each, channels in self.offered.items() if each and channel in channels)
        return self.own.get("channels", {}).get(channel, usual) or any(
            self._allowed(self.own, each, channel) for each in chosen
        )

    def _allowed(self, own: dict[str, Any], scope: Scope, channel: str) -> bool:
        named = dict([scope] if scope else [])
        category, rule = named.get("categories", ""), named.get("rules", "")
        return not preferences.refusal(own, self.defaults, channel, category, rule)


def subject_of(scope: Scope) -> str:
    """Empty where the tenant has given no name."""
    return readable(scope[1]) if scope and scope != preferences.scope_of("", "") else ""


def unsubscribing(link: Link) -> dict[str, Any]:
    return _as_changes([Switch(link.scope, Channel.EMAIL.value, False)])


def changes_from(form: QueryDict, switches: Switches) -> dict[str, Any]:
    """Only what the reader flipped, so that a page left open undoes no later choice."""
    flipped = [
        switch._replace(on=switch.name in form)
        for switch in switches
        if form.get(f"was:{switch.name}") == ("off" if switch.name in form else "on")
    ]
    return _as_changes(flipped)


def _as_changes(switches: list[Switch]) -> dict[str, Any]:
    changes: dict[str, Any] = {}
    for scope, channel, on in switches:
        place = changes
        for name in scope or ("channels",):
            place = place.setdefault(name, {})
        place[channel] = on
    return changes


def _offered(link: Link, version: int) -> dict[Scope, set[str]]:
    """The link's own scope first, and whole channels last."""
    reachable = set(PERSONAL_CHANNELS) if link.recipient else {Channel.EMAIL.value}
    offered: dict[Scope, set[str]] = {link.scope: {Channel.EMAIL}} if link.scope else {}
    for rule in rules_of(link.tenant_id, version):
        channels = {step["channel"] for step in rule.steps} & reachable
        if channels and not rule.required:
            scope = preferences.scope_of(rule.category, rule.key)
            offered.setdefault(scope, set()).update(channels)
    return {**offered, None: {Channel.EMAIL.value}.union(*offered.values())}


def _channel_labels(words: NullTranslations) -> dict[str, str]:
    return {
        Channel.EMAIL: words.gettext("Email"),
        Channel.SMS: words.gettext("Text message"),
        Channel.PUSH: words.gettext("Push notification"),
        Channel.WHATSAPP: words.gettext("WhatsApp"),
        Channel.IN_APP: words.gettext("In the app"),
    }
