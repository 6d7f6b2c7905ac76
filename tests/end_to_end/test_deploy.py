"""The files in deploy/, against the programs that read them. Postfix's are in test_real_mail.py."""

import http.client
import json
import re
import signal
import ssl
import subprocess
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import trustme

from pbem.cli import settings
from tests.end_to_end.server import Server
from tests.support.mail_servers import DEPLOY, Daemon, reserve_port
from tests.support.needs import need_program

HOST = "games.example.org"


class Nginx(Daemon):
    def __init__(self, upstream):
        program = need_program("nginx", "nginx")
        super().__init__()
        folder, self.authority, self.plain_port = self.folder, trustme.CA(), reserve_port(self)
        self.authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(folder / "both.pem")
        site = re.sub(r"listen \[::\].*", "", (DEPLOY / "nginx/pbem.conf").read_text())
        site = re.sub(r"/etc/letsencrypt/\S+pem", f"{folder}/both.pem", site).replace("127.0.0.1:8080", upstream)
        site = site.replace("listen 80", f"listen 127.0.0.1:{self.plain_port}")
        site = site.replace("listen 443", f"listen 127.0.0.1:{self.port}")
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        scratch = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
        (folder / "nginx.conf").write_text(f"daemon off; pid {folder}/pid; events {{}} http {{ {scratch}\n{site} }}")
        self.command = [program, "-e", self.log, "-c", folder / "nginx.conf"]

    def ask(self, method, path, body=None, **headers):
        context = ssl.create_default_context()
        self.authority.configure_trust(context)
        connection = http.client.HTTPSConnection("127.0.0.1", self.port, timeout=90, context=context)
        connection.request(method, path, body, {"Host": HOST, **headers})
        response = connection.getresponse()
        return response.status, response.read().decode()


def test_a_server_behind_nginx_from_its_first_game_to_a_clean_stop(tmp_path, capfd):
    server = Server(tmp_path)
    server.settings["PBEM_REQUESTS_A_MINUTE"] = "10"
    with server, Nginx(server.url.removeprefix("http://")) as nginx:
        nginx.start()
        operator = {"Authorization": f"Bearer {server.operator}"}
        spec = {"ruleset": "treasure", "seats": [{"name": "Ada"}, {"name": "Ben"}]}
        status, created = nginx.ask("POST", "/api/v1/games", json.dumps(spec), **operator)
        assert (status, nginx.ask("GET", "/healthz")[0], nginx.ask("GET", "/metrics")[0]) == (201, 200, 404)
        assert "256000" in nginx.ask("POST", "/api/v1/games", " " * 300_000, **operator)[1]
        assert "bad_export" in nginx.ask("POST", "/api/v1/imports", "x" * 2_000_000, **operator)[1]
        # A caller cannot get a new allowance by naming another address.
        statuses = [nginx.ask("GET", "/api/v1/games", **{"X-Forwarded-For": f"10.0.0.{n}"})[0] for n in range(25)]
        assert set(statuses) == {401, 429}

        plain = http.client.HTTPConnection("127.0.0.1", nginx.plain_port)
        plain.request("GET", "/a?b")
        assert plain.getresponse().headers["Location"] == f"https://{HOST}/a?b"

        second = subprocess.run([server.program, "serve"], cwd=tmp_path, capture_output=True, text=True, timeout=60)
        assert "running on pbem-data already" in second.stderr

        waiting = http.client.HTTPConnection(server.url.removeprefix("http://"))
        waiting.request("GET", f"/api/v1/games/{json.loads(created)['id']}?after=2&wait=60", headers=operator)
        server.get("/healthz")
        with ThreadPoolExecutor() as pool:
            answer = pool.submit(waiting.getresponse)
            server.process.send_signal(signal.SIGTERM)
            assert (answer.result().status, server.process.wait(60)) == (200, 0)
    log = [json.loads(line) for line in capfd.readouterr().err.splitlines()]
    assert [entry["message"] for entry in log] == ["Started, on pbem-data/pbem.sqlite.", "Stopped."]


def test_systemd_finds_nothing_wrong_with_the_units_and_the_server_well_confined(tmp_path):
    analyze = need_program("systemd-analyze", "systemd")
    units = [tmp_path / file.name for file in DEPLOY.iterdir() if file.suffix in (".service", ".timer")]
    for unit in units:
        unit.write_text((DEPLOY / unit.name).read_text().replace("/opt/pbem/bin", str(Path(sys.executable).parent)))
    verdict = subprocess.run([analyze, "verify", *units], capture_output=True, text=True)
    assert (verdict.returncode, [line for line in verdict.stderr.splitlines() if "pbem" in line]) == (0, [])
    # The threshold is in tenths, on systemd's scale from 0 (sealed) to 10.
    scoring = [analyze, "security", "--offline=true", "--threshold=20", tmp_path / "pbem.service"]
    assert subprocess.run(scoring, capture_output=True).returncode == 0


def test_the_image_is_built_from_all_that_the_wheel_needs():
    copied = [line.split()[1:-1] for line in re.findall(r"(?m)^COPY [^-].*", (DEPLOY / "Dockerfile").read_text())]
    kept = re.findall(r"(?m)^!(.*)", (DEPLOY / "Dockerfile.dockerignore").read_text())
    assert [name for names in copied for name in names] == [name for name in kept if (DEPLOY.parent / name).exists()]
    wheel = tomllib.loads((DEPLOY.parent / "pyproject.toml").read_text())["tool"]["hatch"]["build"]["targets"]["wheel"]
    assert {name.partition("/")[0] for name in (*wheel["packages"], *wheel["force-include"])} <= set(kept)


@pytest.mark.parametrize("file", ["Dockerfile", "compose.yaml"])
def test_the_containers_settings_are_real_ones(file):
    names = re.findall(r"PBEM_\w+", (DEPLOY / file).read_text())
    assert names
    assert settings.load(dict.fromkeys(names, ""), Path("/nonexistent")) == settings.load({}, Path("/nonexistent"))
