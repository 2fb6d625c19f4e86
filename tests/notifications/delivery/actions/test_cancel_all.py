"""JavaScript leaves an undefined filter out of the JSON, so no filter cannot mean all."""

from tests.fixtures import work


def test_cancelling_everything_must_be_asked_for(tenant):
    tenant.config("email")
    tenant.send("email", [{"email": "ada@example.com"}], send_at="2099-01-01T00:00:00Z")
    work()

    for body in (None, {}, {"dry_run": False}):
        (error,) = tenant.post("deliveries/cancel", body).expect(400)["errors"]
        assert '"status": "pending"' in error["message"]

    assert tenant.delivery()["status"] == "pending"
    assert tenant.post("deliveries/cancel", {"status": "pending"}).expect(200)["cancelled"] == 1
