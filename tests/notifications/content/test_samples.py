"""The sample that is stored with a template."""

from functools import reduce

import pytest

SAMPLE = {"data": {"order": 7}, "recipient": {"name": "Ada"}}
TEXT = "{{ recipient.name }}: {{ data.order }}"


@pytest.fixture
def shop(tenant):
    template = {"key": "shipped", "content": {"en": {"text": TEXT}}, "sample": SAMPLE}
    assert tenant.post("templates", template).expect(201)["sample"] == SAMPLE
    return tenant


def rendered(tenant, **body):
    return tenant.post("templates/shipped/render", {"channel": "sms", **body}).expect(200)["text"]


def test_a_render_uses_the_stored_sample_only_if_it_gives_none(shop):
    assert rendered(shop, locale="fr") == "Ada: 7"
    assert rendered(shop, data={"order": 8}) == ": 8"


def test_the_sample_is_no_part_of_a_version(shop):
    sample = {"data": {"order": 9}}
    assert shop.patch("templates/shipped", {"sample": sample}).expect(200)["version"] == 1
    shop.patch("templates/shipped", {"content": {"en": {"text": "New"}}}).expect(200)

    restored = shop.post("templates/shipped/rollback", {"version": 1}).expect(200)

    assert (restored["version"], restored["sample"]) == (3, sample)


def test_no_message_uses_the_sample(shop):
    shop.config("email")
    shop.send("email", [{"email": "bo@example.com"}], template="shipped")

    assert [row["reason"] for row in shop.settle()] == ["missing_variable"]


@pytest.mark.parametrize(
    ("sample", "error"),
    [
        ({"order": 7}, "Unknown field"),
        ({"data": {"text": "x" * 300_000}}, "larger than the limit"),
        ({"data": reduce(lambda inner, _: {"a": inner}, range(40), {})}, "nested deeper"),
    ],
    ids=["unknown", "large", "deep"],
)
def test_a_bad_sample_is_refused(shop, sample, error):
    assert error in str(shop.patch("templates/shipped", {"sample": sample}).expect(400))
