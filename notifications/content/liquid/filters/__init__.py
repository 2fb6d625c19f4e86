"""The filters that a template may use. Add a library filter only if its cost is bounded."""

from functools import partial

from liquid.builtin.filters import array, extra, math, misc, string

from ..parser import EMPTY_TEMPLATE
from ..values import to_json
from . import dates, lists, numbers, text
from .wrapper import Wrapper, as_is, as_list, as_markup, as_number, as_plain, as_short_text, as_text

_environment = {"environment": EMPTY_TEMPLATE.env}

FILTERS: dict[str, Wrapper] = {
    "default": Wrapper(lists.default, as_is),
    "json": Wrapper(to_json, as_plain),
    "size": Wrapper(misc.size, as_plain),
    "slice": Wrapper(lists.slice_, as_plain),
    "first": Wrapper(partial(array.first, **_environment), as_plain),
    "last": Wrapper(partial(array.last, **_environment), as_plain),
    # Text that stays markup if it was markup.
    "append": Wrapper(lambda value, suffix: value + suffix, as_markup),
    "prepend": Wrapper(lambda value, prefix: prefix + value, as_markup),
    "strip": Wrapper(string.strip, as_markup),
    "lstrip": Wrapper(string.lstrip, as_markup),
    "rstrip": Wrapper(string.rstrip, as_markup),
    "strip_newlines": Wrapper(text.strip_newlines, as_markup),
    "replace": Wrapper(text.replace, as_markup),
    "replace_first": Wrapper(text.replace_first, as_markup),
    "replace_last": Wrapper(text.replace_last, as_markup),
    "remove": Wrapper(lambda value, old: text.replace(value, old), as_markup),
    "remove_first": Wrapper(lambda value, old: text.replace_first(value, old), as_markup),
    "remove_last": Wrapper(lambda value, old: text.replace_last(value, old), as_markup),
    "escape": Wrapper(text.escape, as_markup),
    "escape_once": Wrapper(text.escape_once, as_markup),
    "newline_to_br": Wrapper(text.newline_to_br, as_markup),
    "strip_html": Wrapper(text.strip_html, as_markup),
    # Text that is never markup.
    "capitalize": Wrapper(string.capitalize, as_text),
    "downcase": Wrapper(string.downcase, as_text),
    "upcase": Wrapper(string.upcase, as_text),
    "truncate": Wrapper(text.truncate, as_text),
    "truncatewords": Wrapper(text.truncatewords, as_text),
    "split": Wrapper(text.split, as_text),
    "squish": Wrapper(string.squish, as_short_text),
    "escapejs": Wrapper(partial(extra.escapejs, **_environment), as_short_text),
    "url_encode": Wrapper(partial(string.url_encode, **_environment), as_short_text),
    "url_decode": Wrapper(string.url_decode, as_short_text),
    "base64_encode": Wrapper(string.base64_encode, as_short_text),
    "base64_decode": Wrapper(string.base64_decode, as_text),
    "base64_url_safe_encode": Wrapper(string.base64_url_safe_encode, as_short_text),
    "base64_url_safe_decode": Wrapper(string.base64_url_safe_decode, as_text),
    # Lists.
    "compact": Wrapper(lists.compact, as_list),
    "concat": Wrapper(lists.concat, as_list),
    "find": Wrapper(lists.find, as_list),
    "find_index": Wrapper(lists.find_index, as_list),
    "has": Wrapper(lists.has, as_list),
    "join": Wrapper(lists.join, as_list),
    "map": Wrapper(lists.map_, as_list),
    "reject": Wrapper(lists.reject, as_list),
    "reverse": Wrapper(array.reverse, as_list),
    "sort": Wrapper(lists.sort, as_list),
    "sort_natural": Wrapper(lists.sort_natural, as_list),
    "sum": Wrapper(array.sum_, as_list),
    "uniq": Wrapper(lists.uniq, as_list),
    "where": Wrapper(lists.where, as_list),
    # Numbers.
    "abs": Wrapper(math.abs_, as_number),
    "at_least": Wrapper(math.at_least, as_number),
    "at_most": Wrapper(math.at_most, as_number),
    "ceil": Wrapper(math.ceil, as_number),
    "divided_by": Wrapper(numbers.divided_by, as_number),
    "floor": Wrapper(math.floor, as_number),
    "minus": Wrapper(math.minus, as_number),
    "modulo": Wrapper(numbers.modulo, as_number),
    "plus": Wrapper(math.plus, as_number),
    "round": Wrapper(numbers.round_, as_number),
    "times": Wrapper(math.times, as_number),
    # In the recipient's locale and time zone.
    "date": Wrapper(dates.date, as_plain),
    "format_date": Wrapper(dates.format_date, as_plain),
    "format_time": Wrapper(dates.format_time, as_plain),
    "format_datetime": Wrapper(dates.format_datetime, as_plain),
    "format_number": Wrapper(numbers.format_number, as_plain),
    "format_money": Wrapper(numbers.format_money, as_plain),
}
