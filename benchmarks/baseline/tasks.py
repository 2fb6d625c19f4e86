"""The baseline's Celery task, which sends one webhook."""

import hmac
import json
import time
from base64 import b64encode

import urllib3
from django.utils import timezone
from urllib3.exceptions import HTTPError

from benchmarks.baseline.celery import app
from benchmarks.baseline.models import Delivery

# The cheapest of the blocking HTTP clients, with keep-alive connections.
http = urllib3.PoolManager(maxsize=256, retries=False, timeout=15)


@app.task(autoretry_for=(HTTPError,), retry_backoff=True)
def deliver(delivery_id: str) -> None:
    delivery = Delivery.objects.select_related("event__tenant").get(pk=delivery_id)
    event, now = delivery.event, int(time.time())
    body = json.dumps(
        {
            "id": str(event.id),
            "type": event.type,
            "source": event.source,
            "created_at": event.created_at.isoformat(),
            "data": event.data,
        }
    )
    signed = f"{delivery_id}.{now}.{body}".encode()
    signature = b64encode(hmac.digest(event.tenant.secret.encode(), signed, "sha256")).decode()
    headers = {
        "Content-Type": "application/json",
        "webhook-id": delivery_id,
        "webhook-timestamp": str(now),
        "webhook-signature": f"v1,{signature}",
    }
    reply = http.request("POST", event.tenant.url, body=body.encode(), headers=headers)
    sent = 200 <= reply.status < 300
    Delivery.objects.filter(pk=delivery_id).update(
        status="sent" if sent else "pending",
        attempt_count=delivery.attempt_count + 1,
        reply_status=reply.status,
        attempted_at=timezone.now(),
    )
    if not sent:
        raise HTTPError(f"The receiver returned {reply.status}.")
