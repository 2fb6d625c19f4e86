import pytest

from tests.acceptance.steps import add_config, forward_to, numbers_at, post_numbers, wait_until_sent
from tests.fakes.http import Receiver
from tests.fakes.smtp import MailServer
from tests.harness import wait_until
from tests.harness.processes import is_alive

pytestmark = pytest.mark.production


def delivers(install):
    with Receiver() as receiver:
        tenant = forward_to(receiver, install)
        post_numbers(tenant, range(5))
        wait_until_sent(tenant, 5)
    return numbers_at(receiver) == list(range(5))


def children_of(supervisor, count):
    supervisor.wait_for(lambda: sum(map(is_alive, supervisor.family())) == count + 1)
    return supervisor.family()[1:]


def test_honcho_start_takes_an_empty_database_to_a_delivery(new_install):
    install = new_install(migrated=False).honcho()
    assert delivers(install)
    family = install.process("honcho").family()
    install.stop()
    wait_until(lambda: not any(map(is_alive, family)))
    assert "Traceback" not in install.logs()


def test_a_worker_replaces_a_dead_child_and_leaves_no_orphan(new_install):
    install = new_install()
    worker = install.spawn("worker", "--processes", "1")
    install.spawn("beat")
    install.wait_until_ready(install.spawn("web"))
    (child,) = children_of(worker, 1)
    child.kill()
    assert delivers(install)

    (child,) = children_of(worker, 1)
    worker.popen.kill()
    try:
        wait_until(lambda: not is_alive(child), timeout=20)
    except AssertionError:
        child.kill()
        raise


def test_four_workers_send_200_queued_emails_to_a_slow_server_once_each(new_install):
    install = new_install()
    tenant = install.wait_until_ready(install.spawn("web")).create_tenant()
    addresses = sorted(f"user{number}@example.com" for number in range(200))
    with MailServer(delay=0.2) as server:
        add_config(tenant, "email", "smtp", server.settings())
        tenant.post("rules", {"key": "all", "steps": [{"channel": "email"}]}).expect(201)
        events = [{"type": "hello", "to": [{"email": address}]} for address in addresses]
        tenant.post("events/batch", {"events": events}).expect(202)

        install.spawn("beat")
        children_of(install.spawn("worker", "--processes", "4"), 4)
        wait_until_sent(tenant, 200)
        assert set(install.stop()) == {0}

    assert sorted(to for mail in server.messages for to in mail.recipients) == addresses


@pytest.mark.needs("rabbitmq-server")
def test_rabbitmq_can_be_the_broker(new_install, rabbit):
    install = new_install(env={"CELERY_BROKER_URL": rabbit.url}).start()
    assert delivers(install)
    assert rabbit.consumers("route") > 0
    assert set(install.stop()) == {0}
