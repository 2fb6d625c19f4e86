from django.db import migrations, models


def rename_scope(old, new):
    def rename(apps, schema_editor):
        keys = apps.get_model("tenants", "ApiKey").objects.using(schema_editor.connection.alias)
        keys.filter(scope=old).update(scope=new)

    return rename


class Migration(migrations.Migration):
    """`send` no longer creates recipient tokens. Existing keys keep their rights as `backend`."""

    dependencies = [("tenants", "0002_plain_names")]

    operations = [
        migrations.AlterField(
            model_name="apikey",
            name="scope",
            field=models.CharField(
                choices=[
                    ("send", "Send"),
                    ("backend", "Backend"),
                    ("read", "Read"),
                    ("manage", "Manage"),
                ],
                default="send",
                max_length=10,
            ),
        ),
        migrations.RunPython(rename_scope("send", "backend"), rename_scope("backend", "send")),
    ]
