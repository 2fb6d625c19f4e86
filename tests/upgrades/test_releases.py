import pytest

from tests.upgrades import releases, stored
from tests.upgrades.checking import assert_whole
from tests.upgrades.world import KEYS, SITE


def test_the_first_release_is_kept_for_both_databases():
    assert "0.1.0" in releases.VERSIONS
    for version in releases.VERSIONS:
        assert all(path.exists() for path in releases.files_of(version, postgres=True))


@pytest.mark.parametrize("version", releases.VERSIONS)
def test_a_release_s_database_upgrades_reads_back_and_finishes_its_work(
    version, new_install, vendors
):
    install = new_install(env=KEYS | SITE, migrated=False)
    notes = releases.restore(version, install, vendors)
    stored.assert_full(install)
    if install.postgres:
        install.manage("release", check=True)
    assert_whole(install, vendors, notes)
