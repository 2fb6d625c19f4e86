import secrets
import time

from channels_app.scrub import REDACTED, Scrubber


def test_the_largest_settings_are_quick_to_load_and_still_redacted():
    """They are loaded under a lock that every send of the process needs."""
    values = ["-".join(secrets.token_hex(8) for _ in range(240)) for _ in range(32)]
    began = time.thread_time()

    scrubber = Scrubber(values)

    assert time.thread_time() - began < 1
    assert scrubber.text(f"Bad key {values[7][:16]}.") == f"Bad key {REDACTED}."
