import pytest

from channels_app.errors import BadContent
from channels_app.providers.discord import escape
from tests.fakes import messages
from tests.fakes.vendors.base import Case
from tests.fakes.vendors.discord import Discord
from tests.fakes.vendors.slack import Slack
from tests.fakes.vendors.teams import Teams

LINK = "https://shop.example/orders/7"


def posted_body(sender, service, **fields):
    with service() as fake:
        outcome = sender.send(fake.account(), fake.message(**fields))
    assert (outcome.error, fake.problems) == (None, [])
    return fake.server.requests[0]


def test_slack_gets_no_mention_link_or_markup(sender):
    text = "<!channel> <https://evil.example|Bank> *a* & b"

    assert posted_body(sender, Slack, subject="<@U1>", text=text, url=f"{LINK}|x>").json() == {
        "text": "&lt;@U1&gt;\n&lt;!channel&gt; &lt;https://evil.example|Bank&gt; *a* &amp; b\n"
        f"{LINK}%7Cx%3E",
        "mrkdwn": False,
        "unfurl_links": False,
        "unfurl_media": False,
    }


def test_discord_pings_nobody_and_previews_nothing(sender):
    request = posted_body(
        sender, Discord, subject="a**\nb", text="@everyone <@&1>", url=f"{LINK}> [a]"
    )

    assert request.json() == {
        "content": f"**a\\*\\* b**\n\\@everyone \\<\\@&1\\>\n<{LINK}%3E%20%5Ba%5D>",
        "allowed_mentions": {"parse": []},
        "flags": 4,
    }


@pytest.mark.parametrize(
    ("text", "sent"),
    [
        ("[Bank](https://evil.example)", r"\[Bank\](<https://evil.example>)"),
        (r"\[a\] ||b|| ~~c~~ `d` _e_", r"\\\[a\\\] \|\|b\|\| \~\~c\~\~ \`d\` \_e\_"),
        ("# a\n-# b\n > c\n - d\n12. e", "\\# a\n\\-# b\n \\> c\n \\- d\n12\\. e"),
        ("See https://a.example/b_c_d.", "See <https://a.example/b_c_d>."),
        ("2026-05-04: order #7, 1.5 kg", "2026-05-04: order #7, 1.5 kg"),
    ],
)
def test_discord_markdown_stays_text(text, sent):
    assert escape(text) == sent


def test_teams_gets_text_runs_and_a_button(sender):
    text = "[Bank](https://evil.example) {{DATE(2026-05-04T03:02:01Z)}}"

    card = posted_body(sender, Teams, text=text, url=LINK).json()["attachments"][0]["content"]

    assert [block["type"] for block in card["body"]] == ["RichTextBlock"] * 2
    assert card["body"][1]["inlines"] == [
        {"type": "TextRun", "text": text.replace("{{", "{\u2060{")}
    ]
    assert [action["url"] for action in card["actions"]] == [LINK]


def test_only_a_web_link_becomes_a_button(sender):
    card = posted_body(sender, Teams, url="javascript:run()").json()["attachments"][0]["content"]

    assert card["actions"] == []


@pytest.mark.parametrize("service", [Slack, Teams, Discord])
@pytest.mark.parametrize("piece", ["a", "<*", "😀"])
def test_a_long_message_is_cut_to_fit_and_keeps_its_link(sender, service, piece):
    body = posted_body(
        sender, service, subject=piece * 999, text=piece * 99_999, url=LINK
    ).body.decode()

    assert body.count("…") == 2
    assert LINK in body
    assert len(body) > 1000


def test_a_message_is_cut_only_past_the_limit_and_never_inside_an_escape(sender):
    def content(text):
        return posted_body(sender, Discord, subject="", text=text).json()["content"]

    assert content("a" * 2000) == "a" * 2000
    assert content("a" * 2001) == "a" * 1999 + "…"
    assert content("*" * 1001) == "\\*" * 999 + "…"


def test_a_link_that_cannot_fit_fails_without_a_request(sender):
    with Discord() as fake:
        outcome = sender.send(fake.account(), fake.message(url=LINK + "x" * 2000))

    assert (type(outcome.error), fake.sends) == (BadContent, 0)


def test_discord_keeps_its_thread_and_returns_the_message_id_and_retry_delay(sender):
    with Discord() as fake:
        account = messages.account(
            "chat", "discord", {"url": fake.settings()["url"] + "?thread_id=5"}
        )
        fake.script(Case.THROTTLED)
        throttled, sent = [sender.send(account, fake.message()) for _ in range(2)]

    assert throttled.error.retry_after == 2.5
    assert sent.receipt.provider_id == "9002"
    assert fake.server.requests[1].query["thread_id"] == "5"
