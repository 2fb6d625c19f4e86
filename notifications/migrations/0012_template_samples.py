from django.db import migrations

import notifications.models.fields


class Migration(migrations.Migration):
    dependencies = [
        ("notifications", "0011_first_calls"),
    ]

    operations = [
        migrations.AddField(
            model_name="template",
            name="sample",
            field=notifications.models.fields.JsonTextField(db_default={}, default=dict),
        ),
    ]
