"""Every filter that a template may use. A library filter is here only once it is known bounded."""

from functools import partial

from liquid.builtin.filters import array, extra, math, misc, string

from ..parser import EMPTY_TEMPLATE
from ..values import to_json
from . import dates, lists, numbers, text
from .spec import Spec, as_list, as_markup, as_number, as_plain, as_short_text, as_text, unchanged

_environment = {"environment": EMPTY_TEMPLATE.env}

FILTERS: dict[str, Spec] = {
    "default": Spec(lists.default, unchanged),
    "json": Spec(to_json, as_plain),
    "size": Spec(misc.size, as_plain),
    "slice": Spec(lists.slice_, as_plain),
    "first": Spec(partial(array.first, **_environment), as_plain),
    "last": Spec(partial(array.last, **_environment), as_plain),
    # Text that stays markup if it was markup.
    "append": Spec(text.append, as_markup),
    "prepend": Spec(text.prepend, as_markup),
    "strip": Spec(string.strip, as_markup),
    "lstrip": Spec(string.lstrip, as_markup),
    "rstrip": Spec(string.rstrip, as_markup),
    "strip_newlines": Spec(text.strip_newlines, as_markup),
    "replace": Spec(text.replace, as_markup),
    "replace_first": Spec(text.replace_first, as_markup),
    "replace_last": Spec(text.replace_last, as_markup),
    "remove": Spec(lambda value, old: text.replace(value, old), as_markup),
    "remove_first": Spec(lambda value, old: text.replace_first(value, old), as_markup),
    "remove_last": Spec(lambda value, old: text.replace_last(value, old), as_markup),
    "escape": Spec(text.escape, as_markup),
    "escape_once": Spec(text.escape_once, as_markup),
    "newline_to_br": Spec(text.newline_to_br, as_markup),
    "strip_html": Spec(text.strip_html, as_markup),
    # Text that comes out plain.
    "capitalize": Spec(string.capitalize, as_text),
    "downcase": Spec(string.downcase, as_text),
    "upcase": Spec(string.upcase, as_text),
    "truncate": Spec(text.truncate, as_text),
    "truncatewords": Spec(text.truncatewords, as_text),
    "split": Spec(text.split, as_text),
    "squish": Spec(string.squish, as_short_text),
    "escapejs": Spec(partial(extra.escapejs, **_environment), as_short_text),
    "url_encode": Spec(partial(string.url_encode, **_environment), as_short_text),
    "url_decode": Spec(string.url_decode, as_short_text),
    "base64_encode": Spec(string.base64_encode, as_short_text),
    "base64_decode": Spec(string.base64_decode, as_text),
    "base64_url_safe_encode": Spec(string.base64_url_safe_encode, as_short_text),
    "base64_url_safe_decode": Spec(string.base64_url_safe_decode, as_text),
    # Lists.
    "compact": Spec(array.compact, as_list),
    "concat": Spec(lists.concat, as_list),
    "find": Spec(array.find, as_list),
    "find_index": Spec(array.find_index, as_list),
    "has": Spec(array.has, as_list),
    "join": Spec(lists.join, as_list),
    "map": Spec(lists.map_, as_list),
    "reject": Spec(array.reject, as_list),
    "reverse": Spec(array.reverse, as_list),
    "sort": Spec(array.sort, as_list),
    "sort_natural": Spec(array.sort_natural, as_list),
    "sum": Spec(array.sum_, as_list),
    "uniq": Spec(lists.uniq, as_list),
    "where": Spec(array.where, as_list),
    # Numbers.
    "abs": Spec(math.abs_, as_number),
    "at_least": Spec(math.at_least, as_number),
    "at_most": Spec(math.at_most, as_number),
    "ceil": Spec(math.ceil, as_number),
    "divided_by": Spec(math.divided_by, as_number),
    "floor": Spec(math.floor, as_number),
    "minus": Spec(math.minus, as_number),
    "modulo": Spec(math.modulo, as_number),
    "plus": Spec(math.plus, as_number),
    "round": Spec(numbers.round_, as_number),
    "times": Spec(math.times, as_number),
    # In the reader's locale and time zone.
    "date": Spec(dates.date, as_plain),
    "format_date": Spec(dates.format_date, as_plain),
    "format_time": Spec(dates.format_time, as_plain),
    "format_datetime": Spec(dates.format_datetime, as_plain),
    "format_number": Spec(numbers.format_number, as_plain),
    "format_money": Spec(numbers.format_money, as_plain),
}
