import re

FOOTER = re.compile(r"\n\n-- \nUnsubscribe or manage preferences: http\S+/preferences/\S+\n?\Z")


def above_footer(text):
    """An optional email's own words. It must end with the footer."""
    words, found = FOOTER.subn("", text)
    assert found, text
    return words
