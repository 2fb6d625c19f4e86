"""Brings a tenant into line with a file, in one transaction."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from django.db import transaction
from rest_framework.exceptions import APIException, ValidationError

from notifications.console.as_code.document import Document, Invalid
from notifications.console.as_code.kinds import (
    KINDS,
    RULES,
    TENANT,
    TOPICS,
    Fields,
    Kind,
    plain,
)
from notifications.console.as_code.report import Change, Report
from notifications.content.usage import IN_USE
from notifications.recipients import preferences
from notifications.recipients.links import Link
from notifications.recipients.preference_api import PreferencesSerializer, change_defaults
from tenants import writes
from tenants.api.problems import Problem, describe, field_errors
from tenants.models import Tenant

AUTHOR = "apply_config"
MAPPINGS = ("tenant", "preferences")
SECTIONS = (*MAPPINGS, *(kind.section for kind in KINDS))
NO_CONFIG = " Add it to this install first, or export with --channel-configs."
# A path in the file, and what to do for it.
Job = tuple[str, Callable[[], None]]


def apply(slug: str, document: Document, *, dry_run: bool, prune: bool) -> Report:
    """Raises Invalid, having changed nothing."""
    _check_shape(document)
    report = Report()
    with transaction.atomic():
        tenant = Tenant.objects.filter(slug=slug).first() or _new_tenant(slug, report)
        with writes.changing(tenant.pk):
            tenant.refresh_from_db()
            Applying(tenant, document, report, prune).run()
        transaction.set_rollback(dry_run or not report.changes)
    return report


def _check_shape(document: Document) -> None:
    def refuse(path: str, message: str) -> Invalid:
        return Invalid(document.fault(path, message))

    if not isinstance(document.data, dict):
        raise refuse("", f"Expected a mapping of sections: {', '.join(SECTIONS)}.")
    for name, section in document.data.items():
        if name not in SECTIONS:
            raise refuse(name, f"Unknown section. Use: {', '.join(SECTIONS)}.")
        if not isinstance(section, dict if name in MAPPINGS else list):
            expected = "a mapping, or {}" if name in MAPPINGS else "a list, or []"
            raise refuse(name, f"Expected {expected} for nothing.")
        keys = set()
        for index, item in enumerate(() if name in MAPPINGS else section):
            if not (isinstance(item, dict) and isinstance(item.get("key"), str | int | float)):
                raise refuse(f"{name}[{index}]", "Expected a mapping with a key.")
            if (key := str(item["key"]).strip()) in keys:
                raise refuse(f"{name}[{index}].key", f"{key} is given twice.")
            keys.add(key)


def _new_tenant(slug: str, report: Report) -> Tenant:
    try:
        saved = writes.save(TENANT.serializer(data={"slug": slug}), writes.Author(AUTHOR, None))
    except ValidationError as error:
        raise Invalid(describe(error)) from None
    report.changes.append(Change("create", f"tenant {slug}"))
    report.notes.append("A new tenant has no API key or member: add them in the admin.")
    return saved.instance


@dataclass
class Applying:
    tenant: Tenant
    document: Document
    report: Report
    prune: bool
    author: writes.Author = field(init=False)
    # Configs to be switched off, once the rules that name them have changed.
    last: list[Job] = field(default_factory=list)

    def run(self) -> None:
        self.author, sections = writes.Author(AUTHOR, self.tenant.pk), self.document.data
        if "tenant" in sections:
            self._all([("tenant", partial(self._save, TENANT, self.tenant, sections["tenant"]))])
        if "preferences" in sections:
            self._all([("preferences", partial(self._prefer, sections["preferences"]))])
        for kind in KINDS:
            self._put_all(kind)
        for kind in reversed(KINDS):
            self._sweep(kind)
        self._all(self.last)

    def _all(self, jobs: list[Job]) -> None:
        """What fails is tried again after the rest: a template may come before its layout."""
        while jobs:
            failed, faults = [], []
            for path, job in jobs:
                try:
                    with transaction.atomic():
                        job()
                except APIException as error:
                    failed.append((path, job))
                    faults += self._faults(path, error)
            if len(failed) == len(jobs):
                raise Invalid(*faults)
            jobs = failed

    def _faults(self, path: str, error: APIException) -> list[str]:
        faults = []
        for inner, message in field_errors(error.detail):
            if inner.endswith("].config") and message.startswith(("There is no", "You have no")):
                message += NO_CONFIG
            faults.append(self.document.fault(f"{path}.{inner}".removesuffix("."), message))
        return faults

    def _put_all(self, kind: Kind) -> None:
        def put(path: str, item: Fields) -> None:
            thing = kind.stored(self.tenant.pk).filter(key=_key(item).replace("\0", "")).first()
            save = partial(self._save, kind, thing, item)
            try:
                save()
            except Problem as error:
                if error.get_codes() != IN_USE:
                    raise
                self.last.append((path, save))

        items = self.document.data.get(kind.section, ())
        paths = {f"{kind.section}[{n}]": item for n, item in enumerate(items)}
        self._all([(path, partial(put, path, item)) for path, item in paths.items()])

    def _serializer(self, kind: Kind, thing: Any, **options: Any) -> Any:
        context = {"tenant_id": self.tenant.pk, "phone_region": self.tenant.phone_region}
        # Whoever runs a command on the server is an operator.
        return kind.serializer(thing, context=context | {"operator": True}, **options)

    def _save(self, kind: Kind, thing: Any, item: Fields) -> None:
        if unknown := item.keys() - {*kind.names(), *kind.also}:
            raise ValidationError(dict.fromkeys(sorted(unknown), "Unknown field."))
        before = kind.state(thing) if thing else {}
        wanted = kind.wanted(item, before, self.report.notes)
        data = {k: v for k, v in wanted.items() if k not in before or before[k] != v}
        serializer = self._serializer(kind, thing, data=data, partial=bool(thing))
        saved = writes.save(serializer, self.author).instance
        after = kind.state(saved)
        # Only the serializer knows whether two spellings mean the same.
        if after == before:
            transaction.set_rollback(True)
            return
        old, new = kind.shown(before) if before else {}, kind.shown(after)
        unseen = bool(before) and _secrets(before, old) != _secrets(after, new)
        verb = "change" if thing else "create"
        self.report.changes.append(Change(verb, f"{kind.noun} {saved}", old, new, unseen))

    def _prefer(self, section: Fields) -> None:
        before = preferences.stored(Link(self.tenant.pk)) or {}
        after = preferences.merged({}, PreferencesSerializer().run_validation(section))
        if after != before:
            change_defaults(self.author, _patch(before, after))
            change = Change("change", "default preferences", plain(before), plain(after))
            self.report.changes.append(change)

    def _sweep(self, kind: Kind) -> None:
        """Prune, or report, what the tenant has and the file's section does not list."""
        notes, section = self.report.notes, self.document.data.get(kind.section)
        things = kind.stored(self.tenant.pk).order_by("key")
        things = things.filter(active=True) if kind is RULES else things
        listed = set(map(_key, section or ()))
        if not (others := [thing for thing in things if thing.key not in listed]):
            return
        if section is None:
            notes.append(f"leave alone {len(others)} {kind.noun}(s): no {kind.section} section")
        # A topic's subscribers are data, and producers make topics as they go.
        elif self.prune and kind is not TOPICS:
            self._all([(kind.section, partial(self._remove, kind, thing)) for thing in others])
        else:
            hint = "" if kind is TOPICS else f" (--prune would {_removal(kind)} it)"
            notes += [f"leave alone {kind.noun} {thing}: not in the file{hint}" for thing in others]

    def _remove(self, kind: Kind, thing: Any) -> None:
        try:
            writes.remove(self._serializer(kind, thing), self.author)
        except APIException as error:
            raise ValidationError(f"{thing} cannot be pruned. {error.detail}") from None
        self.report.changes.append(Change(_removal(kind), f"{kind.noun} {thing}"))


def _key(item: Fields) -> str:
    return str(item["key"]).strip()


def _removal(kind: Kind) -> str:
    return "deactivate" if kind is RULES else "delete"


def _secrets(state: Fields, shown: Fields) -> Fields:
    """The parts of a state that its shown form hides."""
    return {
        name: _secrets(value, shown[name]) if isinstance(shown[name], dict) else value
        for name, value in state.items()
        if value != shown[name]
    }


def _patch(before: Fields, after: Fields) -> Fields:
    """The JSON merge patch that turns one into the other."""
    return dict.fromkeys(before) | {
        name: _patch(before.get(name, {}), value) if isinstance(value, dict) else value
        for name, value in after.items()
    }
