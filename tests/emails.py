import re

FOOTER = re.compile(r"\n\n-- \nUnsubscribe or manage preferences: http\S+/preferences/\S+\n?\Z")


def above_footer(text):
    """Return an optional email's text without its footer, which it must end with."""
    words, found = FOOTER.subn("", text)
    assert found, text
    return words
