import pytest


@pytest.mark.embedded
def test_what_django_itself_refuses_is_a_problem_document_too(tenant, settings):
    settings.DATA_UPLOAD_MAX_NUMBER_FIELDS = 2

    problem = tenant.get("events?a=1&b=2&c=3").expect(400)

    assert problem["code"] == "invalid" and "number of GET/POST parameters" in problem["detail"]


@pytest.mark.parametrize("given", [True, 7])
def test_an_id_that_is_not_text_is_refused(tenant, given):
    tenant.put("recipients/ada", {}).expect(201)

    tenant.post("recipients/ada/inbox/read", {"ids": [given]}).expect(400)
    tenant.post("deliveries/cancel", {"event": given}).expect(400)
