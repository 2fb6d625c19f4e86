"""What acceptance tests do through the API."""

from contextlib import contextmanager

from tests.harness import Client, wait_until


def add_config(tenant, channel, provider, settings, **options):
    config = {"key": channel, "channel": channel, "provider": provider, "settings": settings}
    return tenant.post("channel-configs", config | options).expect(201)


def forward_to(receiver, install, **options):
    """Return a new tenant whose every event becomes a webhook to this receiver."""
    tenant = install.create_tenant()
    add_config(tenant, "webhook", "webhook", {"url": receiver.url}, **options)
    tenant.post("rules", {"key": "all", "steps": [{"channel": "webhook"}]}).expect(201)
    return tenant


def post_numbers(tenant, numbers):
    events = [{"type": "counted", "data": {"n": number}} for number in numbers]
    tenant.post("events/batch", {"events": events}).expect(202)


def numbers_at(receiver):
    return sorted(request.json()["data"]["n"] for request in list(receiver.requests))


def wait_until_sent(tenant, count):
    """Return the tenant's deliveries, once there are `count` and every one is sent."""

    def all_sent():
        if tenant.get("deliveries?status=pending&limit=1").expect(200)["results"]:
            return None
        deliveries = tenant.list("deliveries")
        sent = all(each["status"] in ("sent", "delivered") for each in deliveries)
        return deliveries if sent and len(deliveries) == count else None

    return wait_until(all_sent, interval=0.2)


def operator_of(install, prefix="/api/v1/"):
    return Client(install.url, install.operator_key, prefix)


@contextmanager
def suspension(install, tenant):
    """Yields an operator's client for the tenant, which can still look at it."""
    operator = operator_of(install, tenant.prefix)
    operator.request("PATCH", "suspend").expect(200)
    yield operator
    operator.request("PATCH", "resume").expect(200)
