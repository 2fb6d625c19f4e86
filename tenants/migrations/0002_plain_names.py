import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    """No table changes, so processes of the previous release keep working until they restart."""

    dependencies = [("tenants", "0001_initial")]

    operations = [
        migrations.AlterModelTable("Tries", "tenants_tries"),
        migrations.RenameModel("Tries", "ThrottleCount"),
        migrations.AlterModelOptions("ThrottleCount", {}),
        migrations.AlterField(
            model_name="apikey",
            name="tenant",
            field=models.ForeignKey(
                blank=True,
                help_text="Empty for an operator's key, which works in every tenant.",
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="api_keys",
                to="tenants.tenant",
            ),
        ),
        migrations.AlterField(
            model_name="tenant",
            name="daily_caps",
            field=models.JSONField(
                blank=True, default=dict, help_text="Maximum messages a day on each channel."
            ),
        ),
    ]
