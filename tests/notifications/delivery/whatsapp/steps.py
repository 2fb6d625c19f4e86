"""What the WhatsApp tests do through the API."""

from notifications import tasks
from tests.fixtures import work, work_until

ADA = {"id": "ada", "name": "Ada", "phone": "+14155552671"}
BODY = "Order {{1}} is on its way."
SHIPPED = {"key": "shipped", "content": {"en": {"body": BODY, "examples": {"1": "7"}}}}
FILLING = {"whatsapp_template": "shipped", "parameters": {"body": ["{{ data.order }}"]}}


def connect(tenant, vendor, **fields):
    return tenant.config("whatsapp", vendor.provider, vendor.settings(), **fields)


def add_template(tenant, **fields):
    return tenant.post("whatsapp-templates", SHIPPED | fields).expect(201)


def send(tenant, to=ADA, **fields):
    message = {"channel": "whatsapp", "to": [to], "data": {"order": 1042}, **FILLING, **fields}
    return tenant.post("send", message).expect(202)["id"]


def approvals(api, key="shipped", prefix=""):
    return api.get(f"{prefix}whatsapp-templates/{key}").expect(200)["approvals"]


def poll_until(condition):
    def polled():
        tasks.poll_whatsapp()
        return condition()

    return work_until(polled)


def poll_until_all(tenant, status):
    poll_until(lambda: {each["status"] for each in approvals(tenant)} == {status})


def approve(tenant, vendor):
    poll_until_all(tenant, "pending")
    vendor.decide("approved")
    poll_until_all(tenant, "approved")


def waiting(tenant):
    """Send, and return the delivery once it is waiting."""
    event = send(tenant)
    work()
    delivery = tenant.delivery(event=event)
    assert (delivery["status"], delivery["reason"]) == ("pending", "template_pending")
    return delivery
