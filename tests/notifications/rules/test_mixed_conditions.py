"""Liquid reads `a and b or c` as `a and (b or c)`, unlike most languages."""

import pytest


def post_rule(tenant, condition):
    return tenant.post(
        "rules", {"key": "r", "condition": condition, "steps": [{"channel": "in_app"}]}
    )


@pytest.mark.parametrize(
    "condition",
    [
        "data.paid and data.total > 100 or data.vip",
        "data.a or data.b and (data.c) or data.d",
        "data.a or (data.b and (1..3) contains data.c or data.d)",
    ],
)
def test_an_or_after_an_and_needs_parentheses(tenant, condition):
    (error,) = post_rule(tenant, condition).expect(400)["errors"]

    assert error["field"] == "condition" and "(a and b) or c" in error["message"]


@pytest.mark.parametrize(
    "condition",
    [
        "(data.a and data.b) or data.c",
        "data.a and (data.b or data.c)",
        "(data.a and (1..3) contains data.b) or data.c",
        "data.a or data.b and data.c",
        "data.a and data.b == 'this or that'",
        "data.and or data.or",
    ],
)
def test_a_condition_with_one_reading_is_accepted(tenant, condition):
    post_rule(tenant, condition).expect(201)
