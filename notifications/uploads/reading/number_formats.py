"""Converts an xlsx number or date to text, at the precision that its number format shows.

Currency signs, thousands separators and brackets are left out, so that a template can still
calculate with a number, and format it for each recipient's locale.
"""

import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Decimal

from openpyxl.styles import numbers

# A spreadsheet keeps this many digits of a number.
MAX_DIGITS = 15
# Excel's own limit.
MAX_CODE_LENGTH = 255
# Quoted or escaped text, padding such as `_)`, a bracket such as `[Red]`, or one character.
_TOKEN = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]|General|.', re.IGNORECASE | re.DOTALL)
_CONDITION = re.compile(r"\[(<>|[<>]?=|[<>]) *(-?\d+(?:\.\d+)?) *\]")
_DIGITS = re.compile(r"(?=\.?[0#?])(?:,*[0#?])*(,*)(?:\.([0#?]*)(,*))?")
_PADDING = re.compile(r"(\+?)#*(0*)")
_COMPARISONS: dict[str, Callable[[Decimal, Decimal], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}


@dataclass(frozen=True, slots=True)
class _Section:
    """One of the parts between a format's semicolons."""

    condition: tuple[str, Decimal] | None
    # False for a section that shows only text, such as the dash for zero in accounting.
    shows_digits: bool
    min_decimals: int
    # Negative if the cell shows thousands or millions. None for General.
    max_decimals: int | None
    is_percentage: bool
    suffix: str


def _parse_section(tokens: list[str]) -> _Section:
    condition = next(filter(None, map(_CONDITION.fullmatch, tokens)), None)
    symbols = "".join(token for token in tokens if len(token) == 1)
    # A percent sign in quotes or after a backslash is shown, but does not multiply by 100.
    shows_percent = any(token.strip('\\" ') == "%" for token in tokens)
    min_decimals, max_decimals = 0, None
    # Scientific notation and fractions are read as General: Excel puts long ids in the first.
    if (digits := _DIGITS.search(symbols)) and not re.search(r"[Ee][+-]|[#?]/", symbols):
        decimals, thousands = digits[2] or "", len(digits[1] + (digits[3] or ""))
        min_decimals = 0 if thousands else len(decimals.rstrip("#?"))
        max_decimals = len(decimals) - 3 * thousands
    return _Section(
        condition=(condition[1], Decimal(condition[2])) if condition else None,
        shows_digits=bool(re.search("[0#]", symbols)) or "general" in map(str.lower, tokens),
        min_decimals=min_decimals,
        max_decimals=max_decimals,
        is_percentage="%" in symbols,
        suffix="%" if shows_percent else "",
    )


def _general_decimals(number: Decimal) -> int:
    """What General shows in a wide column: ten digits, or six of a tiny number. Cents are kept."""
    exponent = number.adjusted()
    return 5 - exponent if exponent < -4 else max(2, 9 - max(exponent, 0))


class NumberFormat:
    def __init__(self, code: str) -> None:
        code = code[:MAX_CODE_LENGTH]
        sections: list[list[str]] = [[]]
        for token in _TOKEN.findall(code):
            if token == ";":
                sections.append([])
            else:
                sections[-1].append(token)
        # The fourth section is for text.
        self.sections = [_parse_section(tokens) for tokens in sections[:3]]
        self.padding = _PADDING.fullmatch(re.sub(r'[\\"]', "", "".join(sections[0])))
        # openpyxl would split the format at a semicolon in quotes.
        unquoted = "".join(token for token in sections[0] if not token.startswith('"'))
        self.is_date: bool = numbers.is_date_format(unquoted)
        self.is_duration: bool = numbers.is_timedelta_format(unquoted)
        self.hides_time = self.is_date and not {"h", "s"} & set(map(str.lower, sections[0]))
        self.shows_milliseconds = "s.0" in code.lower()

    def format_number(self, value: float, *, rounded: bool = True) -> str:
        if abs(value) >= 10**MAX_DIGITS:
            # The last digits are lost. Scientific notation lets later checks detect that.
            return f"{value:.{MAX_DIGITS - 1}E}"
        # As in Excel, 1.005 rounds up, although the nearest float is a little less.
        number = Decimal(f"{value:.{MAX_DIGITS}g}")
        section = self._section_for(number)
        if section.is_percentage:
            number = number.scaleb(2)
        if rounded:
            decimals = section.max_decimals
            decimals = _general_decimals(number) if decimals is None else decimals
            number = number.scaleb(decimals).to_integral_value(ROUND_HALF_UP).scaleb(-decimals)
        integer, _, fraction = f"{number:zf}".partition(".")
        fraction = fraction.rstrip("0").ljust(section.min_decimals, "0")
        if self.padding and number >= 0 and not fraction:
            return self.padding[1] + integer.zfill(len(self.padding[2]))
        return (f"{integer}.{fraction}" if fraction else integer) + section.suffix

    def _section_for(self, number: Decimal) -> _Section:
        # Unless they have conditions, the sections are for positive, negative and zero.
        first, *others = self.sections
        if not others:
            return first
        defaults = [">", "<"] if len(others) > 1 else [">="]
        chosen = others[-1]
        for section, default in zip(self.sections, defaults, strict=False):
            comparison, limit = section.condition or (default, Decimal(0))
            if _COMPARISONS[comparison](number, limit):
                chosen = section
                break
        return chosen if chosen.shows_digits else first

    def format_date(self, value: date | time | timedelta) -> str:
        """Dates and times are ISO 8601, whatever order and names the cell shows."""
        if isinstance(value, timedelta):
            return str(self._round_seconds(value))
        if isinstance(value, time):
            return self._round_time(datetime.combine(date.min, value)).time().isoformat()
        if isinstance(value, datetime):
            value = self._round_time(value)
            if self.hides_time or value.time() == time():
                value = value.date()
        return value.isoformat()

    def _round_time(self, moment: datetime) -> datetime:
        fraction = timedelta(microseconds=moment.microsecond)
        return moment - fraction + self._round_seconds(fraction)

    def _round_seconds(self, duration: timedelta) -> timedelta:
        if self.shows_milliseconds:
            return duration
        return timedelta(seconds=(duration.total_seconds() + 0.5) // 1)
