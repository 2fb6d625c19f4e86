"""Mutates a valid request in one place at a time, so that the rest still passes validation."""

import json

# JSON that Python's encoder cannot write. `encode` takes off the quotes.
RAW = ("1e400", "-1e400", "1e-400", "9" * 5000, "NaN")
TEXTS = (
    "",
    " ",
    "a\0b",
    "\ud800",
    "a\r\nb: c",
    "İß😀\u202e",
    "²٣",
    "%s%(a)s{0}{{ x",
    "' \" \\ * :( -",
    "x" * 300,
    "".join(map(chr, range(0x4E00, 0x4E00 + 1000))),
    "x" * 70_000,
    "-1",
    str(2**31),
    str(2**63),
    "9" * 5000,
    "nan",
    "0001-01-01T00:00:00+23:59",
    "9999-12-31T23:59:59-23:59",
    "1971-01-01T00:00:00Z",
    "8999-12-31T23:59:59Z",
    "http://[",
)
VALUES = (
    *TEXTS,
    *(f"<raw>{text}</raw>" for text in RAW),
    *(None, True, 0, -1, 0.5, 2**15, 2**31, 2**63, -(2**63) - 1, 10**400, 1e308),
    *([], [None], [[]], ["a\0b"], {}, {"a\0b": "a\0b"}, {"": {}}),
)


def encode(body):
    return json.dumps(body, default=repr).replace('"<raw>', "").replace('</raw>"', "").encode()


def spoiled(value):
    """Yield every copy of the value that has one edge-case part or key."""
    yield from VALUES
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from (value | {name: other} for other in spoiled(inner))
            yield {key: kept for key, kept in value.items() if key != name}
        like = next(iter(value.values()), "a")
        yield from (value | {name: like} for name in TEXTS)
    elif isinstance(value, list):
        for n, inner in enumerate(value):
            yield from ([*value[:n], other, *value[n + 1 :]] for other in spoiled(inner))
        yield value * 2
    elif isinstance(value, str):
        yield from (value + end for end in ("\0", "\n", "é" * 150))
