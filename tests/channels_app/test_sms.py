import pytest

from channels_app.sms import measure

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
