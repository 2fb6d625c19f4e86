"""Names the upload in the events and deliveries of earlier sends. Each batch is a transaction."""

from collections import defaultdict

from django.db import migrations, transaction

BATCH_SIZE = 500


def name_uploads(apps, schema_editor):
    alias = schema_editor.connection.alias
    uploads, events, deliveries = (
        apps.get_model("notifications", name).objects.using(alias)
        for name in ("Upload", "Event", "Delivery")
    )
    sends = uploads.filter(kind="send", processed__gt=0)
    for tenant_id in set(sends.values_list("tenant", flat=True)):
        rows = events.filter(tenant=tenant_id, entrance="send", message__contains='"upload"')
        rows = rows.order_by("pk").values_list("pk", "message")
        batch = list(rows[:BATCH_SIZE])
        while batch:
            by_upload = defaultdict(list)
            for pk, message in batch:
                if "upload" in message:
                    by_upload[message["upload"]].append(pk)
            with transaction.atomic(using=alias):
                for upload_id, ids in by_upload.items():
                    events.filter(pk__in=ids).update(upload=upload_id)
                    deliveries.filter(event__in=ids).update(upload=upload_id)
            batch = list(rows.filter(pk__gt=batch[-1][0])[:BATCH_SIZE])


class Migration(migrations.Migration):
    atomic = False

    dependencies = [("notifications", "0014_upload_messages")]

    operations = [migrations.RunPython(name_uploads, migrations.RunPython.noop)]
