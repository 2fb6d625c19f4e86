import pytest

from tests.chaos import faults
from tests.chaos.checker import find_violations
from tests.chaos.report import report
from tests.chaos.run import Plan, run


@pytest.mark.slow
def test_every_accepted_event_arrives_through_every_kind_of_fault(postgres):
    chosen = [f for f in (faults.PRODUCTION if postgres else faults.EMBEDDED) if f.short]
    done = run(Plan(bool(postgres), chosen, events=2000, lease=3, outage=2))
    print(done.logs[-20_000:])
    assert not find_violations(done.evidence), report(done)
    assert done.resent and done.evidence.duplicates_at(), report(done)
