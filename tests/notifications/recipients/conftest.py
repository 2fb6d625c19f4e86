import pytest


@pytest.fixture
def news(tenant):
    """A tenant with the recipient `ada`, and a rule that sends news by email and SMS."""
    tenant.config("email")
    tenant.config("sms")
    tenant.template("news", subject="News", text="Stop: {{ unsubscribe_url }}")
    tenant.rule("email", "sms", event_type="news", category="news")
    tenant.put("recipients/ada", {"email": "Ada@example.com", "phone": "+447400123456"}).expect(201)
    return tenant
