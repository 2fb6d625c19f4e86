import pytest


@pytest.fixture
def tenant(install):
    """A new tenant of the shared install."""
    return install.create_tenant()
