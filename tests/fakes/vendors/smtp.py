from channels_app.errors import BadConfig, BadContent, BadRecipient, Refused, Temporary
from tests.fakes.smtp import DROP, GARBAGE, HANG, MailServer
from tests.fakes.vendors.base import ADDRESS, CONFIG, MESSAGE, ROUTE, Case, Vendor, known

PASSWORD = "smtp-password-91c4"
REPLIES = {
    Case.TEMPORARY: ("DATA", "451 4.3.0 Try again later"),
    Case.BAD_RECIPIENT: ("RCPT", "550 5.1.1 No such user"),
    Case.BAD_CONTENT: ("DATA", "552 5.3.4 Message too big"),
    Case.BAD_CREDENTIALS: ("MAIL", f"530 5.7.0 The password {PASSWORD} has expired"),
    Case.TIMEOUT: ("DATA", HANG),
    Case.GARBAGE: ("DATA", GARBAGE),
}
UNVERIFIED = (
    "554 Message rejected: Email address is not verified. "
    "The following identities failed the check in region EU-WEST-1: "
)
EXCHANGE = "554 5.2.0 STOREDRV.Submission.Exception:{}; Failed to process message."
ACCOUNT_REFUSALS = {
    "Gmail's quota": ("DATA", "550 5.4.5 Daily user sending limit exceeded."),
    "Exchange's quota": ("DATA", EXCHANGE.format("SubmissionQuotaExceededException")),
    "Exchange's send-as": ("DATA", EXCHANGE.format("SendAsDeniedException")),
    "Exchange's blocked sender": ("DATA", EXCHANGE.format("OutboundSpamException")),
    "SES's unverified sender": ("DATA", f"{UNVERIFIED}Acme <hello@acme.example>"),
    "Postfix's sender": ("RCPT", "550 5.1.1 <hello@acme.example>: Sender address rejected"),
    "any refusal of MAIL": ("MAIL", "550 5.1.1 Unknown sender"),
}
RELAY_REFUSALS = {
    "Postfix": ("RCPT", "554 5.7.1 <ada@example.com>: Relay access denied"),
    "Postfix, deferring": ("RCPT", "454 4.7.1 <ada@example.com>: Relay access denied"),
    "Exim": ("RCPT", "550 relay not permitted"),
    "Exchange": ("RCPT", "550 5.7.54 SMTP; Unable to relay recipient"),
    "Sendmail": ("RCPT", "550 5.7.1 <ada@example.com>... Relaying denied"),
}


def at(stage, text="550 {} Refused"):
    """Makes the reply for each code given to `known`."""
    return lambda code: (stage, text.format(code))


def replies(stage, kind, scope, *texts):
    return {f"{stage} {text}": ((stage, text), kind, scope) for text in texts}


class SmtpRelay(Vendor):
    channel = "email"
    provider = "smtp"
    address = "ada@example.com"
    secrets = (PASSWORD,)
    cannot = {Case.THROTTLED: "SMTP has no reply for it: every 4xx is temporary."}
    expected = {Case.TEMPORARY: (Temporary, CONFIG)}
    error_modules = ("channels_app.providers.smtp_replies",)
    known_errors = {
        **known(ACCOUNT_REFUSALS.get, BadConfig, CONFIG, *ACCOUNT_REFUSALS),
        **known(RELAY_REFUSALS.get, BadConfig, ROUTE, *RELAY_REFUSALS),
        **known(at("RCPT", "{} Log in"), BadConfig, CONFIG, 530, 534, 535, 538),
        **known(at("RCPT"), BadConfig, CONFIG, "5.7.8", "5.7.9", "5.7.11", "5.7.57", "5.7.64"),
        **known(at("DATA"), BadConfig, CONFIG, "5.1.7", "5.1.8", "5.2.252", "5.7.60"),
        **known(at("DATA"), BadConfig, CONFIG, "5.4.5", "5.3.1", "5.3.2", "5.3.5"),
        **known(at("RCPT"), BadRecipient, ADDRESS, "5.1.1", "5.1.2", "5.1.3", "5.1.6", "5.2.1"),
        "5.1.10": (("RCPT", "550-5.1.10 Null MX\r\n550 5.1.10 See"), BadRecipient, ADDRESS),
        **known(at("RCPT"), BadContent, ADDRESS, "5.1.4", "5.2.2"),
        **known(at("DATA"), BadContent, MESSAGE, "5.2.3", "5.3.4", "5.5.3", "5.6.0", "5.6.11"),
        **known(at("DATA"), Refused, MESSAGE, "5.2.0", "5.3.0", "5.4.6", "5.5.0", "5.7.1"),
        **replies("MAIL", Temporary, CONFIG, "451 4.3.0 Later", "421 4.3.2 Closing", DROP),
        **replies("MAIL", BadContent, MESSAGE, "552 Too big"),
        **replies("RCPT", Temporary, ADDRESS, "450 4.2.0 Greylisted"),
        **replies("RCPT", Temporary, ROUTE, DROP),
        **replies("RCPT", Temporary, CONFIG, "421 4.3.2 Closing", "450 Sender address rejected"),
        **replies("RCPT", BadRecipient, ADDRESS, "550 5.1.1 User unknown in relay recipient table"),
        **replies("RCPT", Refused, MESSAGE, "550 No", "550 5.1.0 No", "550 5.7.1 Policy"),
        **replies("RCPT", Refused, MESSAGE, "550 5.7.1 <SendAsDenied@example.com>: Policy"),
        **replies("DATA", Temporary, CONFIG, "421 4.3.2 Closing", "454 Throttling failure"),
        **replies("DATA", BadContent, MESSAGE, "552 Too big"),
        **replies("DATA", BadContent, ADDRESS, "550 5.1.1 Too late to tell whom"),
        **replies("DATA", Refused, MESSAGE, f"{UNVERIFIED}othello@acme.example"),
    }

    def __init__(self, latency=0):
        super().__init__(MailServer(login=("acme", PASSWORD)), latency)

    @property
    def sends(self):
        return self.server.transactions

    @property
    def accepted(self):
        return len(self.server.messages)

    def settings(self):
        return self.server.settings()

    def script(self, case):
        self.server.script(*REPLIES.get(case, case))
