"""The report of the changes that applying a file made, or would make."""

from dataclasses import dataclass, field
from difflib import unified_diff

from notifications.as_code.document import dump
from notifications.as_code.kinds import Fields


@dataclass(frozen=True, slots=True)
class Change:
    verb: str
    subject: str
    before: Fields = field(default_factory=dict)
    after: Fields = field(default_factory=dict)
    changes_a_secret: bool = False

    def diff_lines(self) -> list[str]:
        old = dump(self.before).splitlines() if self.before else []
        new = dump(self.after).splitlines() if self.after else []
        lines = list(unified_diff(old, new, n=2, lineterm=""))[3:]
        lines = ["..." if line.startswith("@@") else line for line in lines]
        return [*lines, "(a secret changes)"] if self.changes_a_secret else lines


@dataclass(slots=True)
class Report:
    changes: list[Change] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def text(self, *, dry_run: bool) -> str:
        lines = []
        for change in self.changes:
            lines.append(f"{change.verb} {change.subject}")
            lines += [f"    {line}" for line in change.diff_lines()] if dry_run else []
        count = len(self.changes)
        done = f"Dry run: {count} change(s), none made." if dry_run else f"Made {count} change(s)."
        return "\n".join([*lines, *dict.fromkeys(self.notes), done if count else "No changes."])
