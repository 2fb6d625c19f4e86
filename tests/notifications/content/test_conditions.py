"""Conditions, against what docs/liquid.md says of them."""

import json
import operator
from decimal import Decimal

from hypothesis import given, settings
from hypothesis import strategies as st
from liquid.exceptions import LiquidError as LibraryError

from notifications.content.liquid import LiquidError, compile_condition, compile_template
from tenants.jsontext import loads
from tests.properties import any_json, seeded

COMPARISONS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
comparisons = st.sampled_from(list(COMPARISONS))
near = st.sampled_from(["0", "0.1", "0.3", "9", "10", "19.9", "100", "-1", "-10"]).map(Decimal)
numbers = near | st.decimals(-(10**9), 10**9, places=3) | st.integers().map(Decimal)


def holds(source, **data):
    return compile_condition(source).is_met({"data": data})


def notations(number):
    """The ways to write the number in JSON."""
    plain = f"{number:f}"
    exact = [plain, f'"{plain}"', f'" {plain} "', f'"{number:E}"']
    return [*exact, f"{number:.4f}", f"{number:E}"] if abs(number) <= 10**9 else exact


@settings(seeded, max_examples=200)
@given(numbers, numbers | st.none(), comparisons)
def test_numbers_compare_by_value_however_the_producer_formats_them(left, right, sign):
    right = left if right is None else right
    expected = COMPARISONS[sign](left, right)
    for text in notations(left):
        assert holds(f"data.a {sign} {right:f}", a=loads(text)) is expected, text
        assert holds(f"data.a {sign} data.b", a=loads(text), b=loads(f"{right:f}")) is expected


@settings(seeded, max_examples=150)
@given(any_json, comparisons)
def test_null_and_a_missing_variable_equal_only_each_other_and_have_no_order(value, sign):
    expected = {"==": value is None, "!=": value is not None}.get(sign, False)
    for absent in ("data.none", "data.missing", "data.missing.deeper", "nil"):
        assert holds(f"data.a {sign} {absent}", a=value, none=None) is expected
        assert holds(f"{absent} {sign} data.a", a=value, none=None) is expected


def chain(terms):
    """A source and its value: `and` and `or` group from the right."""
    (_, (source, value)), *others = terms[::-1]
    for word, (before, truth) in others:
        source = f"{before} {word} {source}"
        value = (truth and value) if word == "and" else (truth or value)
    return source, value


TRUTHS = {"yes": True, "zero": 0, "blank": "", "list": [], "no": False, "none": None}
atoms = st.sampled_from([*TRUTHS, "missing"]).map(
    lambda name: (f"data['{name}']", name not in ("no", "none", "missing"))
)
terms = st.recursive(
    atoms,
    lambda inner: (
        st.lists(st.tuples(st.sampled_from(["and", "or"]), inner), min_size=2, max_size=4)
        .map(chain)
        .map(lambda made: (f"({made[0]})", made[1]))
    ),
    max_leaves=10,
)


@settings(seeded, max_examples=150)
@given(terms)
def test_and_and_or_group_from_the_right_in_a_rule_as_in_a_template(term):
    source, expected = term
    template = compile_template(f"{{% if {source} %}}true{{% else %}}false{{% endif %}}")

    assert holds(source, **TRUTHS) is expected
    assert template.render({"data": TRUTHS}) == json.dumps(expected)


PATHS = ["data.a", "data.b", "data.a.size", "data.a[0]", "data.a[data.b]", "data.a.first", "data"]
LITERALS = ["1", "-0.5", "'1'", "''", "empty", "blank", "nil", "true", "(1..3)", "(data.a..data.b)"]
operands = st.sampled_from(PATHS + LITERALS)
signs = comparisons | st.sampled_from(["contains", "and", "or", "<>"])
strays = st.sampled_from(["(", ")", "[", "'", ".", "|", "%}", "=", "not", "\0", "é"])
sources = st.tuples(operands, signs, operands) | st.lists(operands | signs | strays, max_size=6)


@settings(seeded, max_examples=400)
@given(sources.map(" ".join), any_json, any_json)
def test_any_condition_on_any_data_gives_a_boolean_or_an_expected_error(source, a, b):
    try:
        assert holds(source, a=a, b=b) in (True, False)
    except LiquidError as error:
        # Anything else is a crash that has only been given a message.
        assert isinstance(error.__cause__, LibraryError | None), repr(error.__cause__)
