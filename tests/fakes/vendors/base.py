"""What the contract suite and the benchmark need of a vendor's fake."""

from collections import deque
from enum import StrEnum

from channels_app.errors import Scope
from tests.fakes import messages
from tests.fakes.http import GARBAGE, HANG, Answer, Receiver


class Case(StrEnum):
    TEMPORARY = "temporary"
    THROTTLED = "throttled"
    BAD_RECIPIENT = "bad_recipient"
    BAD_CONTENT = "bad_content"
    BAD_CREDENTIALS = "bad_credentials"
    TIMEOUT = "timeout"
    GARBAGE = "garbage"


MESSAGE, ADDRESS, ROUTE, CONFIG = Scope.MESSAGE, Scope.ADDRESS, Scope.ROUTE, Scope.CONFIG


def known(answer, kind, scope, *codes):
    """Entries for `known_errors`: each code's reply, `answer(code)`, has this class and scope."""
    return {code: (answer(code), kind, scope) for code in codes}


class Vendor:
    """Listens inside a `with` block. `latency` is the seconds that each answer takes."""

    channel = ""
    provider = ""
    address = ""
    # The cases that cannot occur with this vendor, each with why.
    cannot = {}
    # The error class and scope of each case that differs from the contract suite's usual ones.
    expected = {}
    # Every error that the provider knows: {code or description: (reply, error class, scope)}.
    # Each code in a `*_CODES` table must be a key. The suite finds those tables in the provider's
    # module, in an `errors` module of its own package, and in the `error_modules` named here.
    known_errors = {}
    error_modules = ()
    # Text that must never show in an outcome.
    secrets = ()

    # Send requests that arrived, those of them that were accepted, and what was wrong with any.
    sends: int
    accepted: int
    problems = ()

    def __init__(self, server, latency):
        self.server = server
        self.latency = latency

    def __enter__(self):
        self.server.__enter__()
        return self

    def __exit__(self, *error):
        self.server.__exit__(*error)

    @property
    def latency(self):
        return self.server.delay

    @latency.setter
    def latency(self, seconds):
        self.server.delay = seconds

    def settings(self):
        """The settings of a channel config that sends here."""
        raise NotImplementedError

    def script(self, case):
        """Make the next send get this case's reply, or a reply from `known_errors`."""
        raise NotImplementedError

    def account(self):
        return messages.account(self.channel, self.provider, self.settings())

    def message(self, **fields):
        return messages.message(self.channel, self.address, **fields)


class HttpVendor(Vendor):
    """A subclass gives `settings`, `accept` and `answers`, and `other` if it needs it."""

    # The vendor's own answer for each case. TIMEOUT and GARBAGE have defaults.
    answers = {}

    def __init__(self, latency=0):
        super().__init__(Receiver(self._answer), latency)
        self.sends = self.accepted = 0
        self.problems = []
        self._script = deque()

    @property
    def url(self):
        return self.server.url

    def accept(self, request):
        """Assert that a send's authentication and shape are right; return the success Answer."""
        raise NotImplementedError

    def other(self, request):
        """Answer a request that is not a send, such as for a token. None for a send."""

    def script(self, case):
        """Takes a Case, or any Answer."""
        answers = {Case.TIMEOUT: HANG, Case.GARBAGE: GARBAGE} | self.answers
        self._script.append(case if isinstance(case, Answer) else answers[case])

    def _answer(self, request):
        try:
            if answer := self.other(request):
                return answer
            self.sends += 1
            answer = self.accept(request)
        except Exception as problem:
            self.problems.append(problem)
            return Answer(400, "The fake refused this request.")
        if self._script:
            return self._script.popleft()
        self.accepted += 1
        return answer
