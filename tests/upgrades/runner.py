"""Runs `up` from any checkout with only some queues, so that the others' work stays pending.

python runner.py CHECKOUT PORT QUEUE...
"""

import os
import sys

import django

if __name__ == "__main__":
    checkout, port, *queues = sys.argv[1:]
    sys.path[0] = checkout
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    django.setup()

    from django.core.management import call_command

    from config.management.commands import up
    from notifications.routing import audience
    from notifications.search import blocks

    assert up.__file__.startswith(checkout)
    up.QUEUES = queues or up.QUEUES
    # A few rows then make search blocks and a large topic, which keeps the dumps small.
    blocks.MAX_UNSEALED, audience.FIRST_CHUNK_SIZE = 8, 2
    call_command("up", port=int(port))
