"""Adds a release's filled databases to tests/upgrades/releases/, where the tests find them.

    RELEASE=0.2.0 pytest tests/upgrades/fill.py
    RELEASE=0.2.0 pytest tests/upgrades/fill.py --production

Run both when you cut a release, and commit the result. CHECKOUT names that release's code, if it
is not this checkout. Never fill an earlier release's databases again with later code.
"""

import json
import os
import re
import socket
import tempfile
import time
from pathlib import Path

from tests.harness.environment import ROOT
from tests.upgrades import stored
from tests.upgrades.filling import Filler
from tests.upgrades.releases import files_of
from tests.upgrades.support import KEYS, SITE


def test_a_release_fills_every_table(new_install, vendors):
    version, checkout = os.environ["RELEASE"], Path(os.environ.get("CHECKOUT", ROOT)).resolve()
    install = new_install(env=KEYS | SITE, migrated=False)
    notes = Filler(install, vendors, checkout).run()
    stored.assert_full(install)

    notes |= {"ports": vendors.ports(), "filled_at": int(time.time())}
    texts = stored.dump(install), _one_entry_per_line(notes)
    for path, text in zip(files_of(version, install.postgres), texts, strict=True):
        for local in (socket.gethostname(), str(checkout), tempfile.gettempdir()):
            assert not re.search(rf"(?<![\w-]){re.escape(local)}(?![\w-])", text)
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(text.encode())


def _one_entry_per_line(notes):
    def entries(mapping):
        return [f"{json.dumps(name)}: {json.dumps(value)}" for name, value in mapping.items()]

    answers = ",\n".join(entries(notes.pop("answers")))
    return "{\n" + ",\n".join([*entries(notes), f'"answers": {{\n{answers}\n}}']) + "\n}\n"
