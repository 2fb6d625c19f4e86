import pytest


@pytest.fixture
def vendors():
    # The fakes need Django, which is not set up when this file is read.
    from tests.upgrades.support import Vendors

    with Vendors() as servers:
        yield servers
