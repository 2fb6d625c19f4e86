import pytest

from channels_app.callbacks import Keyword, parse_keyword


@pytest.mark.parametrize(
    ("text", "by_sms", "on_whatsapp"),
    [
        (" stop\n", Keyword.STOP, Keyword.STOP),
        ("Stop.", Keyword.STOP, Keyword.STOP),
        ("*STOP!* 🙏", Keyword.STOP, Keyword.STOP),
        ("opt out", Keyword.STOP, Keyword.STOP),
        ("Opt-out", Keyword.STOP, Keyword.STOP),
        ("Start!", Keyword.START, Keyword.START),
        ("Stop promotions", None, Keyword.STOP_MARKETING),
        ("Cancel", Keyword.STOP, None),
        ("yes", Keyword.START, None),
        ("Yes?", None, None),
        ("Please stop by", None, None),
        ("Don't stop.", None, None),
        ("Stop 12", None, None),
        ("لا stop", None, None),
        ("", None, None),
    ],
)
def test_a_keyword_is_the_whole_message_apart_from_punctuation(text, by_sms, on_whatsapp):
    assert parse_keyword(text, carrier=True) == by_sms
    assert parse_keyword(text, carrier=False) == on_whatsapp
