"""A step's stored form, which the API shows and which earlier releases have written."""

from hashlib import sha256

from notifications.models import Delivery
from tests.fixtures import work

ADA = {"id": "ada", "email": "ada@example.com"}


def test_a_delivery_shows_its_step_as_written_with_its_rule_and_template_version(tenant):
    tenant.template("hello", text="Hello")
    step = {
        "channel": "email",
        "template": "hello",
        "delay": 0,
        "throttle": {"count": 2, "seconds": 60},
        "digest": {"window": 600, "max_events": 100},
        "unless": "read",
    }
    tenant.rule("in_app", step, key="news", category="product")
    tenant.event(to=[ADA])

    work()

    shown = tenant.delivery(channel="email")["step"]
    assert shown.pop("version_id")
    assert shown == step | {"rule": "news", "index": 1, "category": "product", "version": 1}


def test_a_digest_has_the_key_that_release_0_2_0_gave_it(tenant):
    """Otherwise an upgrade would open a second digest beside each one that is open."""
    tenant.rule({"channel": "email", "digest": {"window": 600}}, key="news")
    tenant.event(to=[ADA])

    work()

    digest = Delivery.objects.get()
    scope = f'[{digest.tenant_id},"news",null,"email","id:ada","ada@example.com",""]'
    assert digest.digest_key == sha256(scope.encode()).hexdigest()
