import os
import random
import secrets

import pytest

from tests.support.postgres import Postgres
from tests.support.relay import Relay
from tests.support.system import System


@pytest.fixture(autouse=True)
def no_ambient_settings(monkeypatch):
    for name in [name for name in os.environ if name.startswith("PBEM_")]:
        monkeypatch.delenv(name)


@pytest.fixture(autouse=True)
def same_dice_every_run(monkeypatch):
    """For games in this process. Real servers roll as they please."""
    monkeypatch.setattr(secrets, "token_bytes", random.Random(1).randbytes)


def pytest_addoption(parser):
    parser.addoption("--postgres", action="store_true", help="Run every test of the service on PostgreSQL.")


def pytest_generate_tests(metafunc):
    if metafunc.definition.get_closest_marker("both_databases"):
        metafunc.parametrize("database", ["sqlite", "postgres"])


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture
def database(request):
    return "postgres" if request.config.getoption("--postgres") else "sqlite"


@pytest.fixture
def database_url(request, database):
    return request.getfixturevalue("postgres").fresh_url() if database == "postgres" else None


@pytest.fixture
def system(tmp_path, database_url):
    system = System(tmp_path, database_url)
    yield system
    system.store.close()


@pytest.fixture
def relay():
    relay = Relay()
    relay.start()
    yield relay
    relay.close()
