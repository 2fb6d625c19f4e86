"""Changes a tenant's configuration to match a YAML file, in one transaction."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from django.db import transaction
from rest_framework.exceptions import APIException, ValidationError

from notifications.as_code.document import ConfigError, Document
from notifications.as_code.kinds import KINDS, RULES, TENANT, TOPICS, Fields, Kind, normalise
from notifications.as_code.report import Change, Report
from notifications.content.usage import IN_USE
from notifications.recipients import preferences
from notifications.recipients.preferences import PreferenceOwner
from notifications.recipients.serializers import PreferencesSerializer
from tenants import writes
from tenants.api.problems import Problem, field_errors, first_error_message
from tenants.models import Tenant

AUTHOR = "apply_config"
MAPPING_SECTIONS = ("tenant", "preferences")
SECTIONS = (*MAPPING_SECTIONS, *(kind.section for kind in KINDS))
NO_CONFIG_HINT = " Add it to this install first, or export with --channel-configs."
# A path in the file, and the function that applies it.
Job = tuple[str, Callable[[], None]]


def apply(
    slug: str, document: Document, *, dry_run: bool, prune: bool, create: bool = False
) -> Report:
    """Applies the document. If any part of it is invalid, raises and changes nothing."""
    _check_shape(document)
    report = Report()
    with transaction.atomic():
        if not (tenant := Tenant.objects.filter(slug=slug).first()):
            if not create:
                raise ConfigError(f"There is no tenant called {slug}. To create it, add --create.")
            tenant = _create_tenant(slug, report)
        with writes.config_transaction(tenant.pk):
            tenant.refresh_from_db()
            _Applier(tenant, document, report, prune).run()
        transaction.set_rollback(dry_run or not report.changes)
    return report


def _check_shape(document: Document) -> None:
    def invalid(path: str, message: str) -> ConfigError:
        return ConfigError(document.format_error(path, message))

    if not isinstance(document.data, dict):
        raise invalid("", f"Expected a mapping of sections: {', '.join(SECTIONS)}.")
    for name, section in document.data.items():
        if name not in SECTIONS:
            raise invalid(name, f"Unknown section. Use: {', '.join(SECTIONS)}.")
        if not isinstance(section, dict if name in MAPPING_SECTIONS else list):
            expected = "a mapping, or {}" if name in MAPPING_SECTIONS else "a list, or []"
            raise invalid(name, f"Expected {expected} for nothing.")
        keys = set()
        for index, item in enumerate(() if name in MAPPING_SECTIONS else section):
            if not (isinstance(item, dict) and isinstance(item.get("key"), str | int | float)):
                raise invalid(f"{name}[{index}]", "Expected a mapping with a key.")
            if (key := _key(item)) in keys:
                raise invalid(f"{name}[{index}].key", f"{key} is given twice.")
            keys.add(key)


def _create_tenant(slug: str, report: Report) -> Tenant:
    try:
        saved = writes.save(TENANT.serializer(data={"slug": slug}), writes.Author(AUTHOR, None))
    except ValidationError as error:
        raise ConfigError(first_error_message(error)) from None
    report.changes.append(Change("create", f"tenant {slug}"))
    report.notes.append("A new tenant has no API key or member: add them in the admin.")
    return saved.instance


@dataclass
class _Applier:
    tenant: Tenant
    document: Document
    report: Report
    prune: bool
    author: writes.Author = field(init=False)
    # Saves that disable a config in use. They run last, after the rules that use it have changed.
    deferred: list[Job] = field(default_factory=list)

    def run(self) -> None:
        self.author, sections = writes.Author(AUTHOR, self.tenant.pk), self.document.data
        if "tenant" in sections:
            save = partial(self._save, TENANT, self.tenant, sections["tenant"])
            self._run_jobs([("tenant", save)])
        if "preferences" in sections:
            self._run_jobs([("preferences", partial(self._set_defaults, sections["preferences"]))])
        for kind in KINDS:
            self._save_section(kind)
        for kind in reversed(KINDS):
            self._prune_or_report(kind)
        self._run_jobs(self.deferred)

    def _run_jobs(self, jobs: list[Job]) -> None:
        """Runs the jobs, retrying those that fail: a template may be listed before its layout."""
        while jobs:
            failed, messages = [], []
            for path, job in jobs:
                try:
                    with transaction.atomic():
                        job()
                except APIException as error:
                    failed.append((path, job))
                    messages += self._describe(path, error)
            if len(failed) == len(jobs):
                raise ConfigError(*messages)
            jobs = failed

    def _describe(self, path: str, error: APIException) -> list[str]:
        messages = []
        for inner, message in field_errors(error.detail):
            if inner.endswith("].config") and message.startswith(("There is no", "You have no")):
                message += NO_CONFIG_HINT
            field_path = f"{path}.{inner}".removesuffix(".")
            messages.append(self.document.format_error(field_path, message))
        return messages

    def _save_section(self, kind: Kind) -> None:
        def save_item(path: str, item: Fields) -> None:
            row = kind.rows(self.tenant.pk).filter(key=_key(item).replace("\0", "")).first()
            save = partial(self._save, kind, row, item)
            try:
                save()
            except Problem as error:
                if error.get_codes() != IN_USE:
                    raise
                self.deferred.append((path, save))

        items = self.document.data.get(kind.section, ())
        paths = {f"{kind.section}[{n}]": item for n, item in enumerate(items)}
        self._run_jobs([(path, partial(save_item, path, item)) for path, item in paths.items()])

    def _serializer(self, kind: Kind, row: Any, **options: Any) -> Any:
        context = {"tenant_id": self.tenant.pk, "phone_region": self.tenant.phone_region}
        # Anyone who can run a command on the server is an operator.
        return kind.serializer(row, context=context | {"operator": True}, **options)

    def _save(self, kind: Kind, row: Any, item: Fields) -> None:
        if unknown := item.keys() - {*kind.field_names(), *kind.extra}:
            raise ValidationError(dict.fromkeys(sorted(unknown), "Unknown field."))
        before = kind.state(row) if row else {}
        desired = kind.desired_state(item, before, self.report.notes)
        data = {k: v for k, v in desired.items() if k not in before or before[k] != v}
        serializer = self._serializer(kind, row, data=data, partial=bool(row))
        saved = writes.save(serializer, self.author).instance
        after = kind.state(saved)
        # Only the serializer knows whether two different inputs mean the same value.
        if after == before:
            transaction.set_rollback(True)
            return
        old, new = kind.redact(before) if before else {}, kind.redact(after)
        secret_changed = bool(before) and _secrets(before, old) != _secrets(after, new)
        verb = "change" if row else "create"
        self.report.changes.append(Change(verb, f"{kind.noun} {saved}", old, new, secret_changed))

    def _set_defaults(self, section: Fields) -> None:
        before = preferences.load_choices(PreferenceOwner(self.tenant.pk)) or {}
        after = preferences.merge_choices({}, PreferencesSerializer().run_validation(section))
        if after != before:
            preferences.change_defaults(self.author, _merge_patch(before, after))
            change = Change("change", "default preferences", normalise(before), normalise(after))
            self.report.changes.append(change)

    def _prune_or_report(self, kind: Kind) -> None:
        """Prunes or reports the tenant's objects that the file's section does not list."""
        notes, section = self.report.notes, self.document.data.get(kind.section)
        rows = kind.rows(self.tenant.pk).order_by("key")
        rows = rows.filter(active=True) if kind is RULES else rows
        listed = set(map(_key, section or ()))
        if not (unlisted := [row for row in rows if row.key not in listed]):
            return
        if section is None:
            notes.append(f"leave alone {len(unlisted)} {kind.noun}(s): no {kind.section} section")
        # Topics are never pruned: their subscribers are data, and producers create topics too.
        elif self.prune and kind is not TOPICS:
            self._run_jobs([(kind.section, partial(self._remove, kind, row)) for row in unlisted])
        else:
            hint = "" if kind is TOPICS else f" (--prune would {_prune_verb(kind)} it)"
            notes += [f"leave alone {kind.noun} {row}: not in the file{hint}" for row in unlisted]

    def _remove(self, kind: Kind, row: Any) -> None:
        try:
            writes.remove(self._serializer(kind, row), self.author)
        except APIException as error:
            raise ValidationError(f"{row} cannot be pruned. {error.detail}") from None
        self.report.changes.append(Change(_prune_verb(kind), f"{kind.noun} {row}"))


def _key(item: Fields) -> str:
    return str(item["key"]).strip()


def _prune_verb(kind: Kind) -> str:
    return "deactivate" if kind is RULES else "delete"


def _secrets(state: Fields, redacted: Fields) -> Fields:
    """Returns the parts of a state that its redacted form replaces."""
    return {
        name: _secrets(value, redacted[name]) if isinstance(redacted[name], dict) else value
        for name, value in state.items()
        if value != redacted[name]
    }


def _merge_patch(before: Fields, after: Fields) -> Fields:
    """Returns the JSON merge patch that turns `before` into `after`."""
    return dict.fromkeys(before) | {
        name: _merge_patch(before.get(name, {}), value) if isinstance(value, dict) else value
        for name, value in after.items()
    }
