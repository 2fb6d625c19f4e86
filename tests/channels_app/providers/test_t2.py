from dataclasses import replace

import pytest

from channels_app import errors
from channels_app.messages import WhatsAppContent
from tests.fakes.http import Answer
from tests.fakes.vendors.t2 import T2


@pytest.fixture
def t2():
    with T2() as fake:
        yield fake
    assert not fake.problems


def template_content(*values):
    return WhatsAppContent("shipped", "ar", body={str(n): v for n, v in enumerate(values, 1)})


def test_a_template_goes_as_its_name_and_values(sender, t2):
    sender.send(t2.account(), t2.message(whatsapp=template_content("Ada\n\tL", "7")))

    assert t2.texts == ["##shipped##Ada L##7"]


@pytest.mark.parametrize(
    "fields",
    [
        {"whatsapp": template_content("a##b")},
        {"whatsapp": template_content("#7")},
        {"text": "##otp##1"},
    ],
)
def test_event_data_cannot_pose_as_a_separator(sender, t2, fields):
    assert type(sender.send(t2.account(), t2.message(**fields)).error) is errors.BadContent
    assert t2.sends == 0


def test_one_login_serves_until_its_token_is_refused(sender, t2):
    account = t2.account()
    sender.send(account, t2.message())
    t2.script(Answer(401))

    assert type(sender.send(account, t2.message()).error) is errors.Temporary
    assert t2.logins == 1
    assert sender.send(account, t2.message()).error is None
    assert t2.logins == 2


def test_a_wrong_password_is_a_bad_config(sender, t2):
    account = t2.account()
    account = replace(account, settings={**account.settings, "password": "wrong"})

    assert type(sender.send(account, t2.message()).error) is errors.BadConfig
