from tests.fakes.smtp import GARBAGE, HANG, MailServer
from tests.fakes.vendors.base import Case, Vendor

PASSWORD = "smtp-password-91c4"
REPLIES = {
    Case.TEMPORARY: ("DATA", "451 4.3.0 Try again later"),
    Case.BAD_RECIPIENT: ("RCPT", "550 5.1.1 No such user"),
    Case.BAD_CONTENT: ("DATA", "552 5.3.4 Message too big"),
    Case.BAD_CREDENTIALS: ("MAIL", f"530 5.7.0 The password {PASSWORD} has expired"),
    Case.TIMEOUT: ("DATA", HANG),
    Case.GARBAGE: ("DATA", GARBAGE),
}


class SmtpRelay(Vendor):
    channel = "email"
    provider = "smtp"
    address = "ada@example.com"
    secrets = (PASSWORD,)
    cannot = {Case.THROTTLED: "SMTP has no reply for it: every 4xx is temporary."}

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
        self.server.script(*REPLIES[case])
