import pytest


@pytest.fixture(autouse=True)
def quick_polls(settings):
    settings.TIDINGS_WHATSAPP_POLL_SECONDS = 0.3


@pytest.fixture
def new_vendor():
    """Starts a vendor's fake. pytest may load this file before Django is set up."""
    from tests.fakes.vendors import vendors

    started = []

    def start(provider):
        started.append(vendors()["whatsapp", provider]().__enter__())
        return started[-1]

    yield start
    for fake in started:
        fake.__exit__(None, None, None)
    assert not [problem for fake in started for problem in fake.problems]


@pytest.fixture
def meta(new_vendor):
    return new_vendor("meta")


@pytest.fixture(params=["meta", "twilio"])
def vendor(request, new_vendor):
    return new_vendor(request.param)
