"""Each release's filled databases, opened as if that release had been killed an hour ago."""

import json
import re
import time
from datetime import datetime, timedelta
from pathlib import Path

from cryptography.fernet import Fernet

from tests.upgrades import stored
from tests.upgrades.support import KEYS

FOLDER = Path(__file__).parent
VERSIONS = sorted(path.parent.name for path in FOLDER.glob("*/sqlite.sql"))
HOUR = 3600
# Not the year 2000, which stands for "long ago".
DATE_AND_HOUR = re.compile(r"(?!2000)\d{4}-\d\d-\d\d([ T])\d\d(?=:\d\d)")
UUID7_TIME = re.compile(r"[\da-f]{8}(-?)[\da-f]{4}(?=\1[7][\da-f]{3}\1[\da-f]{4}\1[\da-f]{12})")
TOKEN = re.compile(r"gAAAAA[\w=-]{90,}")


def files_of(version, postgres):
    kind = "postgres" if postgres else "sqlite"
    return FOLDER / version / f"{kind}.sql", FOLDER / version / f"{kind}.json"


def restore(version, install, vendors):
    """Load the dump into the install, and return the notes that were taken with it."""
    texts = [path.read_bytes().decode() for path in files_of(version, install.postgres)]
    notes = json.loads(texts[1])
    # By whole hours, so that rollups stay on the hour. What remains is one to two hours.
    hours = int(time.time() - notes["filled_at"]) // HOUR - 1
    ports = {str(old): str(new) for old, new in zip(notes["ports"], vendors.ports(), strict=True)}
    dump, noted = (
        _replace_ports(_shift_times(text, hours, notes["filled_at"]), ports) for text in texts
    )
    stored.load(install, dump)
    return json.loads(noted)


def _shift_times(text, hours, filled_at):
    def moment(found):
        then = datetime.fromisoformat(found[0]) + timedelta(hours=hours)
        return then.isoformat(found[1], "hours")

    def id_time(found):
        milliseconds = int(found[0].replace("-", ""), 16)
        if abs(milliseconds / 1000 - filled_at) > HOUR:
            return found[0]  # Part of a hash.
        digits = f"{milliseconds + hours * HOUR * 1000:012x}"
        return digits[:8] + found[1] + digits[8:]

    return UUID7_TIME.sub(id_time, DATE_AND_HOUR.sub(moment, text))


def _replace_ports(text, ports):
    """Replace the vendors' old ports with the current ones, also inside encrypted settings."""
    port = re.compile(rf'(127\.0\.0\.1:|"port": ?)({"|".join(ports)})\b')
    cipher = Fernet(KEYS["TIDINGS_ENCRYPTION_KEYS"])

    def in_clear(text):
        return port.sub(lambda found: found[1] + ports[found[2]], text)

    def in_token(found):
        return cipher.encrypt(in_clear(cipher.decrypt(found[0]).decode()).encode()).decode()

    return TOKEN.sub(in_token, in_clear(text))
