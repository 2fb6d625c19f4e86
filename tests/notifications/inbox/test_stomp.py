from contextlib import suppress
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from notifications.inbox.live.stomp import MAX_FRAME_BYTES, Frame, Parser, StompError

quick = settings(derandomize=True, database=None, deadline=None, max_examples=150)
words = st.text(st.sampled_from("ab :\\\r\nnrcé😀"), max_size=8)
frames = st.builds(
    Frame,
    st.sampled_from(["SUBSCRIBE", "SEND", "DISCONNECT"]),
    st.dictionaries(words, words, max_size=4),
    st.binary(max_size=20),
)
PIECES = [b"SEND", b"CONNECT", b"\n", b"\r\n", b":", b"\0", b"\\", b"c", b"\xff", b"1", b"a:b\n"]
noise = st.lists(st.sampled_from([*PIECES, b"content-length:", b"\n\n"]), max_size=25).map(b"".join)
cuts = st.lists(st.integers(0, 200), max_size=10)


def read(data, at=()):
    parser = Parser()
    for start, end in pairwise([0, *sorted(at), None]):
        yield from parser.feed(data[start:end])


def outcome(data, at=()):
    found = []
    with suppress(StompError):
        for frame in read(data, at):
            found.append(frame)
        return found, "taken"
    return found, "refused"


@quick
@given(st.lists(frames, max_size=4), st.sampled_from([b"", b"\n", b"\r\n\n"]), cuts)
def test_frames_survive_any_splitting_joining_and_heart_beats(sent, beats, at):
    assert list(read(beats.join(frame.encode() for frame in sent) + beats, at)) == sent


@quick
@given(noise | st.binary(), cuts)
def test_any_bytes_give_frames_or_an_error_however_they_are_split(data, at):
    assert outcome(data, at) == outcome(data)


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (b"SEND\r\na:1\r\na:2\r\n\r\nhi\0", Frame("SEND", {"a": "1"}, b"hi")),
        (b"SEND\na\\c:\\\\n\\n\\r \n\n\0", Frame("SEND", {"a:": "\\n\n\r "})),
        (b"CONNECT\nlogin:a\\t:b\n\n\0", Frame("CONNECT", {"login": "a\\t:b"})),
        ("SEND\ncontent-length:3\n\né\0\0".encode(), Frame("SEND", {}, "é\0".encode())),
    ],
)
def test_frames_are_read_as_the_specification_says(data, expected):
    assert list(read(data)) == [expected]


@pytest.mark.parametrize(
    ("data", "why"),
    [
        (b"SEND\na:\\t\n\n\0", "escape"),
        (b"SEND\na:b\\\n\n\0", "escape"),
        (b"SEND\nplain\n\n\0", "colon"),
        (b"SEND\na:b\0", "blank line"),
        (b"SEND\na:\xff\n\n\0", "UTF-8"),
        (b"SEND\ncontent-length:-1\n\n\0", "number"),
        (b"SEND\ncontent-length:1\n\nab\0", "longer"),
        pytest.param(b"SEND\n\n" + b"a" * MAX_FRAME_BYTES + b"\0", "limit", id="large"),
    ],
)
def test_a_bad_frame_is_refused_with_its_cause(data, why):
    with pytest.raises(StompError, match=why):
        list(read(data))


@quick
@given(st.integers(-3, 3), st.booleans(), st.lists(st.integers(0, 2 * MAX_FRAME_BYTES)))
def test_the_limit_is_on_each_frame_however_the_stream_is_split(over, in_head, at):
    filler = b"a" * (MAX_FRAME_BYTES + over - len(b"SEND\na:\n\n\0"))
    frame = b"SEND\na:%s\n\n%s\0" % ((filler, b"") if in_head else (b"", filler))

    found, verdict = outcome(frame + b"\n" + frame, at)

    assert (len(found), verdict) == ((0, "refused") if over > 0 else (2, "taken"))
