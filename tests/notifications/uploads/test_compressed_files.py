"""A gzip or xlsx file has checksums, so damage must never change what is read."""

import gzip
from contextlib import suppress
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from notifications.uploads.reading import BadFile
from tests.notifications.uploads.steps import workbook
from tests.notifications.uploads.test_reading import CLEAN, ROWS, read
from tests.properties import seeded

COMPRESSED = {"gzip": gzip.compress(CLEAN.encode(), mtime=0), "xlsx": workbook(*ROWS)}
share = st.floats(0, 1, exclude_max=True)


@settings(seeded, max_examples=40)
@given(st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]), st.lists(st.integers(0, 160), max_size=4))
def test_gzip_members_are_one_file_wherever_they_are_joined(encoding, cuts):
    plain = CLEAN.encode(encoding)
    members = [gzip.compress(plain[start:end]) for start, end in pairwise([0, *sorted(cuts), None])]

    assert read(b"".join(members)) == read(CLEAN)


@pytest.mark.parametrize("kind", COMPRESSED)
@settings(seeded, max_examples=100)
@given(where=share, bits=st.integers(1, 255))
def test_a_changed_byte_is_refused_or_changes_nothing(kind, where, bits):
    content = bytearray(COMPRESSED[kind])
    content[int(len(content) * where)] ^= bits

    with suppress(BadFile):
        assert read(bytes(content)) == read(CLEAN)


@pytest.mark.parametrize("kind", COMPRESSED)
@settings(seeded, max_examples=30)
@given(where=share)
def test_a_file_that_is_cut_short_is_refused(kind, where):
    with pytest.raises(BadFile):
        read(COMPRESSED[kind][: int(len(COMPRESSED[kind]) * where)])
