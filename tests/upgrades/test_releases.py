import pytest

from tenants.models.keys import digest_of
from tests.harness import Client
from tests.upgrades import releases, stored
from tests.upgrades.checking import assert_intact, assert_uploads_list_their_messages
from tests.upgrades.support import IDLE, KEYS, SITE, run_only


def test_every_release_is_kept_for_both_databases():
    assert {"0.1.0", "0.2.0"} <= set(releases.VERSIONS)
    for version in releases.VERSIONS:
        assert all(path.exists() for path in releases.files_of(version, postgres=True))


@pytest.mark.parametrize("version", releases.VERSIONS)
@pytest.mark.slow
def test_a_release_s_database_upgrades_reads_back_and_finishes_its_work(
    version, new_install, vendors
):
    install = new_install(env=KEYS | SITE, migrated=False)
    notes = releases.restore(version, install, vendors)
    stored.assert_full(install)
    if install.postgres:
        install.manage("release", check=True)
    assert_intact(install, vendors, notes)
    if version != "0.1.0":  # Its events did not record the upload that they came from.
        assert_uploads_list_their_messages(install, notes)


@pytest.mark.parametrize("version", ["0.1.0", "0.2.0"])
@pytest.mark.slow
def test_an_old_send_key_keeps_its_rights_as_a_backend_key(version, new_install, vendors):
    install = new_install(env=KEYS | SITE, migrated=False)
    notes = releases.restore(version, install, vendors)
    # These releases' databases hold no key of this scope.
    owners = {"tk_shop": "(SELECT id FROM tenants_tenant WHERE slug = 'shop')", "tk_all": "NULL"}
    for token, owner in owners.items():
        stored.query(
            install,
            "INSERT INTO tenants_apikey (name, scope, prefix, digest, created_at, tenant_id)"
            f" VALUES ('Old', 'send', '{token}', '{digest_of(token)}', CURRENT_TIMESTAMP, {owner})",
        )
    if install.postgres:
        install.manage("release", check=True)
    run_only(install, IDLE)

    def client(token):
        return Client(install.url, token, "/api/v1/tenants/shop/")

    shop = client(notes["tenants"]["shop"]["api_key"])
    scopes = {key["name"]: key["scope"] for key in shop.get("api-keys").expect(200)["results"]}
    assert scopes == {"Old": "backend", "Revoked": "read", "First key": "manage"}
    for old in map(client, owners):
        old.post("events", {"type": "unheard"}).expect(202)
        old.post("recipients/buyer/token").expect(200)
        old.get("events").expect(403)
    new = client(shop.post("api-keys", {"scope": "send"}).expect(201)["key"])
    new.post("recipients/buyer/token").expect(403)
