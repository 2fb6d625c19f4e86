import pytest

from channels_app.sms import measure, prefer_gsm

CASES = {
    "empty": ("", "GSM-7", 1),
    "full": ("a" * 160, "GSM-7", 1),
    "one over": ("a" * 161, "GSM-7", 2),
    "two full parts": ("a" * 306, "GSM-7", 2),
    "three parts": ("a" * 307, "GSM-7", 3),
    "accents of the alphabet": ("é£Ñß¿Δ\r\n" * 20, "GSM-7", 1),
    "escapes fill it": ("^{}\\[]~|€\f" * 8, "GSM-7", 1),
    "an escape costs two": ("a" * 159 + "€", "GSM-7", 2),
    "an escape is not split": ("a" * 152 + "€" + "a" * 152, "GSM-7", 3),
    "one curly quote": ("a" * 70 + "\u2019", "UCS-2", 2),
    "a backtick": ("`", "UCS-2", 1),
    "full of Arabic": ("م" * 70, "UCS-2", 1),
    "two parts of Arabic": ("م" * 134, "UCS-2", 2),
    "three parts of Arabic": ("م" * 135, "UCS-2", 3),
    "a euro costs one in UCS-2": ("م" + "€" * 69, "UCS-2", 1),
    "emoji fill it": ("😀" * 35, "UCS-2", 1),
    "an emoji costs two": ("a" * 69 + "😀", "UCS-2", 2),
    "an emoji is not split": ("😀" * 67, "UCS-2", 3),
}


@pytest.mark.parametrize(("text", "encoding", "segments"), CASES.values(), ids=CASES)
def test_a_text_is_measured_as_carriers_bill_it(text, encoding, segments):
    assert measure(text) == (encoding, segments)


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("9:30\u202fAM, 1\u2009234,50\xa0€", "9:30 AM, 1 234,50 €"),
        ("\ufeffco\xadde\u200b \u200e12\u206034\u200f \u2068Zoé\u2069", "code 1234 Zoé"),
        ("a\tb", "a b"),
        ("a\u2028b", "a\nb"),
    ],
)
def test_spaces_and_invisible_characters_do_not_force_ucs2(text, plain):
    assert prefer_gsm(text) == plain


@pytest.mark.parametrize(
    "text", ["می\u200cروم \u200f9:30\u202fAM", "👩\u200d💻", "it\u2019s\xa0here", "fête\xa0!"]
)
def test_a_text_that_needs_ucs2_is_not_changed(text):
    assert prefer_gsm(text) == text
