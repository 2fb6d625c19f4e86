"""The configuration file's reader, on anything that can be written or typed."""

import json
from contextlib import suppress
from random import Random

import yaml
from hypothesis import example, given, settings
from hypothesis import strategies as st

from notifications.as_code.apply import apply
from notifications.as_code.document import ConfigError, dump, load
from tenants import jsontext
from tests.api import world
from tests.api.awkward import spoiled
from tests.properties import json_values, seeded

PIECES = [
    *("no", "null", "~", "true", "1", "-0", "010", "1.10", "1e3", "09:00", "2027-01-04", "a", "é"),
    *(" ", "\n", "\r\n", "\t", "\x85", "\xa0", "\u2028", "\ufeff", "\0", ": ", ":", " #", "- "),
    *("'", '"', "\\", "<<", "&a ", "*a", "!", "? ", "|", ">", "{", "}", "[", "]", ",", "---", "%"),
    *('"\\ud800"', '"\\U00110000"', '"\\UFFFFFFFF"'),
]
typed = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)
texts = typed | st.text(max_size=8)
documents = st.dictionaries(texts, json_values(st.integers(-(10**9), 10**9) | texts, texts))
FILE = {
    "tenant": world.TENANT,
    "preferences": world.PREFERENCES,
    "channel_configs": [
        {"key": "mail", "settings": {}, **world.CAPTURE, **world.CONFIG},
        {
            "key": "relay",
            "channel": "email",
            "provider": "smtp",
            "settings": {"host": "127.0.0.1", "port": 25, "from_email": "a@example.com"},
        },
    ],
    "templates": [{"key": world.KEY, **world.TEMPLATE}],
    "whatsapp_templates": [{"key": world.KEY, "content": {"en": world.WORDING}}],
    "topics": [{"key": world.KEY}],
    "sources": [{"key": "git", "kind": "github", "secret": "${TIDINGS_SECRET_GIT}"}],
    "rules": [{"key": "shipped", **world.RULE}],
}


@settings(seeded, max_examples=200)
@given(
    documents, st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]), st.sampled_from(["\n", "\r\n"])
)
def test_what_is_exported_is_read_back_the_same_from_any_editor(data, encoding, newline):
    read = load(dump(data).replace("\n", newline).encode(encoding)).data

    # By repr, because True == 1.
    assert repr(read) == repr(data)


@settings(seeded, max_examples=100)
@given(st.dictionaries(st.text(), st.text()))
@example({"subject": "Shipped 🎉"})
def test_text_that_a_json_writer_escaped_is_read_whole(data):
    assert load(json.dumps(data).encode()).data == data


@settings(seeded, max_examples=400)
@given(st.lists(typed, max_size=4).map(lambda lines: "\n".join(lines).encode()) | st.binary())
def test_any_bytes_are_read_or_refused_with_the_line(source):
    try:
        jsontext.encode(load(source).data)
    except ConfigError as error:
        assert str(error).startswith(("line ", "The file is empty."))


def test_a_file_with_one_awkward_value_is_applied_or_refused(tenant, monkeypatch, pytestconfig):
    monkeypatch.setenv("TIDINGS_SECRET_GIT", "hush")
    options = pytestconfig.option

    def applied(data):
        source = yaml.safe_dump(data).encode()
        return apply("acme", load(source), dry_run=True, prune=True)

    assert len(applied(FILE).changes) == 9
    for data in Random(options.fuzz_seed).sample(list(spoiled(FILE)), 30 * options.fuzz):
        with suppress(ConfigError):
            applied(data)
