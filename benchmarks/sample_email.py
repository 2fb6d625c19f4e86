"""The email that both systems send. Its placeholders are valid in Liquid and in Django."""

from typing import Any

SENDER = "Acme <hello@acme.example>"
TEMPLATE = {
    "subject": "{{ recipient.name }}, your {{ data.month }} statement is ready",
    "text": """Hello {{ recipient.name }},

Your statement for {{ data.month }} is ready.
{% for line in data.lines %}
- {{ line.title }}: {{ line.amount }}{% endfor %}

Read it at {{ data.link }}
""",
    "html": """<html><body>
<p>
Hello {{ recipient.name }},
</p>
<p>Your statement for <b>{{ data.month }}</b> is ready.</p>
<table>{% for line in data.lines %}
<tr><td>{{ line.title }}</td><td>{{ line.amount }}</td></tr>{% endfor %}
</table>
<p><a href="{{ data.link }}">Read it</a></p>
</body></html>
""",
}
DATA = {
    "month": "March",
    "link": "https://acme.example/statements",
    "lines": [
        {"title": "Subscription", "amount": "29.00"},
        {"title": "Storage & backups", "amount": "4.20"},
        {"title": "Support", "amount": "10.00"},
    ],
}


def person(number: int) -> dict[str, Any]:
    return {"id": f"p{number}", "email": f"person{number}@example.com", "name": f"Person {number}"}
