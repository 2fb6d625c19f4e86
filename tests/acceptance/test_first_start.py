import json
import re
import socket
import subprocess
import sys
import zipfile

import pytest

from tests.harness import Client, wait_until
from tests.harness.environment import ROOT
from tests.harness.packages import borrowing_venv

pytestmark = pytest.mark.embedded


def output(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.needs("curl")
def test_the_first_start_prints_a_login_and_a_curl_line_that_works(new_install):
    install = new_install(migrated=False)
    with socket.create_server(("127.0.0.1", install.port)):
        refused = install.manage("up", "--port", str(install.port))
    assert refused.returncode == 1
    assert f"127.0.0.1:{install.port}: Address already in use" in refused.stderr

    printed = install.up().process("up").log()
    assert f"{install.url}/admin/" in printed
    assert re.search(r"Password: +\S{12,}", printed)
    curl = re.search(r"curl .*", printed)[0]
    event = json.loads(output("sh", "-c", curl, env=install.env | {"no_proxy": "*"}))
    key, prefix = re.search(r"Bearer (\w+)", curl)[1], re.search(r"/api/\S+/", curl)[0]
    demo = Client(install.url, key, prefix)
    wait_until(lambda: demo.list(f"deliveries?event={event['id']}&channel=email&status=sent"))

    assert install.stop() == [0]
    assert "Password" not in install.up().process("up").log()
    demo.get(f"events/{event['id']}").expect(200)


@pytest.mark.slow
def test_the_wheel_runs_outside_the_checkout(new_install, tmp_path):
    output(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path, cwd=ROOT)
    (wheel,) = tmp_path.glob("*.whl")
    shipped = set(zipfile.ZipFile(wheel).namelist())
    for template in (ROOT / "templates").rglob("*.*"):
        assert str(template.relative_to(ROOT)) in shipped

    programs = borrowing_venv(tmp_path / "venv")
    pip = [programs / "python", "-m", "pip"]
    output(*pip, "install", "--no-index", "--no-compile", wheel)

    install = new_install()
    command = [programs / "tidings", "up", "--port", str(install.port)]
    install.wait_until_ready(install.run(command, "up", cwd=tmp_path))
    for path in ("/admin/login/", "/api/docs"):
        page = install.client.get(path)
        assert page.status == 200
        files = re.findall(r'(?:href|src)="(/static/[^"]+)"', page.body.decode())
        assert {install.client.get(file).status for file in files} == {200}
