"""An SMTP server's refusal of the account loses no mail, and that of a message holds no other."""

from itertools import count

import pytest

from notifications import tasks
from tests.fakes.smtp import MailServer
from tests.fakes.vendors.smtp import ACCOUNT_REFUSALS
from tests.fixtures import work
from tests.tenants.helpers import member

QUEUE_IDS = count(4000)
REFUSALS = {
    "known": lambda content: ACCOUNT_REFUSALS["Gmail's quota"][1],
    "unknown": lambda content: f"554 5.7.1 Your plan has ended. Q{next(QUEUE_IDS)}",
}
every_refusal = pytest.mark.parametrize("screen", REFUSALS.values(), ids=REFUSALS)


def people(number, domain="example.com"):
    return [{"email": f"p{n}@{domain}"} for n in range(number)]


def states(deliveries):
    return {(row["status"], row["reason"]) for row in deliveries}


@pytest.fixture
def owners_mail(tenant, mailoutbox):
    """Returns a function that gives the bodies of the emails to the tenant's owner."""
    member(tenant, "owner", "owner@example.com")
    mailoutbox.clear()

    def bodies():
        tasks.sweep()
        return [mail.body for mail in mailoutbox]

    return bodies


@every_refusal
def test_a_refused_accounts_mail_goes_through_the_spare(tenant, mail_server, owners_mail, screen):
    mail_server.screen = screen
    with MailServer() as spare:
        tenant.smtp(mail_server, key="first")
        tenant.smtp(spare, key="spare", rank=1)
        tenant.send("email", people(20))

        ended = tenant.settle()

    assert {(row["status"], row["config"]) for row in ended} == {("sent", "spare")}
    assert len(spare.messages) == 20
    assert [screen(b"")[:20] in body for body in owners_mail()] == [True]


@every_refusal
def test_without_a_spare_it_waits_until_the_fix(tenant, mail_server, owners_mail, screen):
    mail_server.screen = screen
    tenant.smtp(mail_server, key="mail", retry={"max_attempts": 1})
    # One by one, so that the first few have failed before the account is suspected.
    for person in people(7):
        tenant.send("email", [person])
        work()

    assert states(tenant.deliveries()) == {("pending", "bad_config")}
    assert [screen(b"")[:20] in body for body in owners_mail()] == [True]

    with MailServer() as working:
        tenant.patch("channel-configs/mail", {"settings": working.settings()}).expect(200)
        assert states(tenant.settle()) == {("sent", "")}
    assert len(working.messages) == 7


def test_a_run_of_spam_refusals_holds_no_good_mail(tenant, mail_server):
    mail_server.screen = lambda content: "554 5.7.1 Spam" if b"Jackpot" in content else None
    tenant.smtp(mail_server, key="mail", retry={"initial_delay": 0.01, "max_attempts": 2})
    tenant.send("email", people(20), content={"subject": "Jackpot", "text": "You won"})
    work()

    tenant.send("email", people(20))
    work()

    assert len(mail_server.messages) == 20
    assert sorted(row["status"] for row in tenant.settle()) == ["failed"] * 20 + ["sent"] * 20
    assert tenant.get("channel-configs/mail").json()["problem"] == ""


def test_denied_relaying_holds_that_mail_while_the_servers_own_domain_flows(
    tenant, mail_server, owners_mail
):
    outsiders = people(3, "outside.example")
    mail_server.refuse = {each["email"]: "554 5.7.1 Relay access denied" for each in outsiders}
    tenant.smtp(mail_server)
    held = tenant.send("email", outsiders)
    work()

    tenant.send("email", people(5))
    work()

    assert len(mail_server.messages) == 5
    assert states(tenant.deliveries(event=held)) == {("pending", "bad_config")}
    assert ["Relay access denied" in body for body in owners_mail()] == [True]


def test_denied_relaying_fails_over_for_every_domain(tenant, mail_server):
    everyone = [person for n in range(4) for person in people(3, f"d{n}.example")]
    mail_server.refuse = {each["email"]: "554 5.7.1 Relay access denied" for each in everyone}
    with MailServer() as spare:
        tenant.smtp(mail_server)
        tenant.smtp(spare, rank=1)
        tenant.send("email", everyone)

        assert states(tenant.settle()) == {("sent", "")}
    assert len(spare.messages) == 12
