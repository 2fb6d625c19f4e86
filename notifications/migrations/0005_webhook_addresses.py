"""Removes webhook URLs from addresses, attempts and status events, because they may hold a token.

Each batch is a transaction of its own, so no lock is held for long. Redacting again changes
nothing, so after an interruption the migration only reads the batches that it had finished.
"""

import re
from collections import defaultdict
from functools import lru_cache, partial

from django.db import migrations, transaction
from django.db.models import Value
from django.db.models.functions import Replace
from django.utils import timezone

from channels_app.providers.webhook import Webhook
from channels_app.scrub import Scrubber
from tenants import jsontext
from tenants.webhook_urls import redact_url, webhook_address

BATCH_SIZE = 500
# A request's first line, which begins with "Capture" in test mode.
REQUEST_LINE = re.compile(r"\A(POST|Capture webhook to) (.*)")
ORIGIN = re.compile(r"\A\w+://[^/?#]*")
# In a status event's data, and so in the body of a request that carries the event.
STATUS_ADDRESS = re.compile(r'(?<="channel":"webhook","address":")(?:[^"\\]|\\.)*')


def batches_of(rows, *columns):
    """Yields named tuples, in one pass. No index has these columns, so a search reads all rows."""
    rows = rows.order_by("pk").values_list("id", *columns, named=True)
    batch = list(rows[:BATCH_SIZE])
    while batch:
        yield batch
        batch = list(rows.filter(pk__gt=batch[-1].id)[:BATCH_SIZE])


def redact_status(text):
    return STATUS_ADDRESS.sub(lambda found: webhook_address(found[0]), text)


def redact_request_line(found):
    redact = redact_url if found[1] == "POST" else webhook_address
    return f"{found[1]} {redact(found[2])}"


def redact_request(attempt):
    request = REQUEST_LINE.sub(redact_request_line, attempt.request)
    return redact_status(request) if attempt.delivery__event__entrance == "status" else request


def redact_reply(attempt):
    """The request's URL may not be the address: the config has changed, or the URL was too long."""
    urls = {attempt.delivery__address, *STATUS_ADDRESS.findall(attempt.request)}
    urls.update(url for _, url in REQUEST_LINE.findall(attempt.request))
    reply = attempt.reply
    for url in sorted(urls):
        if redact_url(url) != url:
            reply = scrubber_for(url).text(reply)
    return reply


@lru_cache(256)
def scrubber_for(url):
    # Without the host, which no longer parses if it was redacted as a secret.
    return Scrubber(Webhook.reply_secrets({"url": ORIGIN.sub("http://host", url)}))


class Upgrade:
    def __init__(self, apps, connection):
        self.apps, self.connection = apps, connection
        self.atomic = partial(transaction.atomic, using=connection.alias)

    def rows(self, model, **filters):
        return self.apps.get_model(model).objects.using(self.connection.alias).filter(**filters)

    def rewrite(self, model, column, rows, new_text):
        """Stores `new_text(row)` in each row where it differs, and returns those rows."""
        meta = self.apps.get_model(model)._meta
        to_db = partial(meta.pk.get_db_prep_value, connection=self.connection)
        changed = [(row, new) for row in rows if (new := new_text(row)) != getattr(row, column)]
        if changed:
            sql = f"UPDATE {meta.db_table} SET {column} = %s WHERE id = %s"
            with self.connection.cursor() as cursor:
                cursor.executemany(sql, [(new, to_db(row.id)) for row, new in changed])
        return [row for row, _ in changed]

    def reindex(self, notifications):
        """The search index has the words of addresses and of events' data."""
        by_tenant = defaultdict(list)
        for tenant_id, pk in notifications:
            by_tenant[tenant_id].append(str(pk) if self.connection.vendor != "sqlite" else pk.hex)
        for tenant_id, ids in by_tenant.items():
            self.rows("notifications.SearchNote").create(
                tenant_id=tenant_id,
                ids=" ".join(ids),
                size=len(ids),
                if_missing=False,
                due_at=timezone.now(),
            )

    def suppressions(self):
        rows = self.rows("notifications.Suppression", channel="webhook")
        for tenant_id, url in list(rows.order_by().values_list("tenant_id", "address").distinct()):
            if (address := webhook_address(url)) == url:
                continue
            audited = self.rows("tenants.AuditEntry", tenant_id=tenant_id, kind="suppression")
            with self.atomic():
                rows.filter(tenant_id=tenant_id, address=url).update(address=address)
                audited.update(subject=Replace("subject", Value(f"{url} ("), Value(f"{address} (")))

    def deliveries(self):
        model, attempt = "notifications.Delivery", "notifications.Attempt"
        rows = self.rows(model, channel="webhook")
        columns = ("id", "request", "reply", "delivery__address", "delivery__event__entrance")
        for batch in batches_of(rows, "address", "tenant_id", "notification_id"):
            attempts = self.rows(attempt, delivery__in=[row.id for row in batch])
            attempts = list(attempts.values_list(*columns, named=True))
            # Together, because a reply can be redacted only while its URL is still stored.
            with self.atomic():
                changed = self.rewrite(
                    model, "address", batch, lambda d: webhook_address(d.address)
                )
                self.rewrite(attempt, "reply", attempts, redact_reply)
                self.rewrite(attempt, "request", attempts, redact_request)
                self.reindex((row.tenant_id, row.notification_id) for row in changed)

    def status_events(self):
        model = "notifications.Event"
        for batch in batches_of(self.rows(model, entrance="status"), "data"):
            with self.atomic():
                changed = self.rewrite(model, "data", batch, lambda row: redact_status(row.data))
                routed = self.rows("notifications.Notification", event__in=[e.id for e in changed])
                self.reindex(routed.values_list("tenant_id", "pk"))

    def scheduled_digest_entries(self):
        def new_draft(entry):
            draft = jsontext.loads(entry.draft)
            return jsontext.dumps(draft | {"address": webhook_address(draft["address"])})

        model = "notifications.DigestEntry"
        rows = self.rows(model, delivery=None, draft__contains='"webhook"')
        for batch in batches_of(rows, "draft"):
            with self.atomic():
                self.rewrite(model, "draft", batch, new_draft)

    def test_allow(self):
        for pk, allowed in self.rows("tenants.Tenant").values_list("pk", "test_allow"):
            if (addresses := list(map(webhook_address, allowed))) != allowed:
                self.rows("tenants.Tenant", pk=pk).update(test_allow=addresses)


def replace_urls(apps, schema_editor):
    upgrade = Upgrade(apps, schema_editor.connection)
    upgrade.deliveries()
    upgrade.status_events()
    upgrade.scheduled_digest_entries()
    # Last, because the previous release may still be running, and it matches these by URL.
    upgrade.suppressions()
    upgrade.test_allow()


class Migration(migrations.Migration):
    atomic = False

    dependencies = [("notifications", "0004_plain_names"), ("tenants", "0002_plain_names")]

    operations = [migrations.RunPython(replace_urls, migrations.RunPython.noop)]
