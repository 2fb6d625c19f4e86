"""Filters answer as Shopify's Liquid does, and read a date as it was meant."""

import pytest

from notifications.content.liquid import LiquidError, compile_template

DATE_FILTERS = ("date: '%F'", "format_date", "format_time", "format_datetime")
VARIABLES = {
    "timezone": "Asia/Kolkata",
    "at": "2027-03-01T09:30:05.012345Z",
    "scores": [10, None, 9],
    "words": ["b", None, "C", "a"],
    "stock": [{"id": "a", "n": 1}, {"id": "b"}, {"id": "c", "n": 0}, {"id": "d", "n": None}],
    "flags": [{"id": "a", "on": 1}, {"id": "b", "on": True}, {"id": "c", "on": False}],
}


def output(expression, **variables):
    return compile_template("{{ " + expression + " }}").render(VARIABLES | variables)


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("0.7 | divided_by: 0.1", "7.0"),
        ("-9 | divided_by: 2", "-5"),
        ("-5.5 | modulo: 2", "0.5"),
        ("5.5 | modulo: -2", "-0.5"),
        ("-4.0 | modulo: 2", "0.0"),
        ("';x;;y;;' | split: ';' | json", '["","x","","y"]'),
        ("scores | sort | json", "[9,10,null]"),
        ("words | sort_natural | json", '["a","b","C",null]'),
        ("stock | sort: 'n' | map: 'id'", "c, a, b, d"),
        ("stock | compact: 'n' | map: 'id'", "a, c"),
        ("stock | where: 'n' | map: 'id'", "a, c"),
        ("stock | reject: 'n' | map: 'id'", "b, d"),
        ("stock | find_index: 'n', 0", "2"),
        ("stock | has: 'n', false", "false"),
        ("flags | where: 'on', 1 | map: 'id'", "a"),
        ("flags | find: 'on', true | json", '{"id":"b","on":true}'),
        ("'tide' | slice: -9, 7", ""),
        ("'tide' | slice: -3, 7", "ide"),
        ("'tide' | slice: 1, nil", "i"),
        ("words | slice: 0, -1", ""),
        ('"it\'s" | escape', "it&#39;s"),
        ("at | date: '%T.%L%:z'", "15:00:05.012+05:30"),
        ("at | date: '%N %6N %1L %::z %v %%L'", "012345000 012345 0 +05:30:00  1-MAR-2027 %L"),
        ("at | date: ''", "2027-03-01T09:30:05.012345Z"),
    ],
)
def test_filters_agree_with_shopify(expression, expected):
    assert output(expression) == expected


def test_a_liquid_tag_may_hold_another():
    assert compile_template("{% liquid\n liquid echo 1\n liquid\n echo 2 %}").render({}) == "12"


@pytest.mark.parametrize(
    ("expression", "reason"),
    [("1.5 | divided_by: 0", "divides by zero"), ("words | concat: scores | sort", "all numbers")],
)
def test_an_impossible_operation_says_why(expression, reason):
    with pytest.raises(LiquidError, match=reason):
        output(expression)


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (1803893400, "2027-03-01 15:00:00.000"),
        (1803893400.25, "2027-03-01 15:00:00.250"),
        (1803893400123, "2027-03-01 15:00:00.123"),
        (1803893400123456, "2027-03-01 15:00:00.123"),
        (1803893400123456789, "2027-03-01 15:00:00.123"),
        (631152000000, "1990-01-01 05:30:00.000"),
        (-315619200, "1960-01-01 05:30:00.000"),
        (20270301, "2027-03-01 00:00:00.000"),
        ("March 1, 2027", "2027-03-01 00:00:00.000"),
        ("1 Mar 2027", "2027-03-01 00:00:00.000"),
    ],
)
def test_a_date_is_read_as_it_was_meant(value, expected):
    for given in (value, str(value)):
        assert output("given | date: '%F %T.%L'", given=given) == expected


@pytest.mark.parametrize(
    ("value", "reason"),
    [
        *[(number, "too small") for number in (0, -1, 2027, 45323, 45323.5, 1032027)],
        *[(number, "not clearly") for number in (86400000000, 202703010930, 20270301093000)],
        (20271345, "RFC 3339"),
        ("03/01/2027", "RFC 3339"),
    ],
)
def test_a_date_with_several_readings_is_an_error(value, reason):
    for name in DATE_FILTERS:
        for given in (value, str(value)):
            with pytest.raises(LiquidError, match=reason):
                output(f"given | {name}", given=given)
