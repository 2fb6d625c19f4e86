def test_without_a_mail_server_production_logs_no_invitation_link(tenant, settings, caplog):
    settings.EMAIL_BACKEND = "config.no_mail.Backend"

    made = tenant.post("members", {"email": "ada@example.com"}).expect(201)

    assert made["invitation_sent"] is False
    assert "EMAIL_URL is not set" in caplog.text and "/accounts/" not in caplog.text
