import os
import random
import secrets

import pytest

from tests.relay import Relay
from tests.service import Service


@pytest.fixture(autouse=True)
def no_ambient_settings(monkeypatch):
    for name in [name for name in os.environ if name.startswith("PBEM_")]:
        monkeypatch.delenv(name)


@pytest.fixture(autouse=True)
def same_dice_every_run(monkeypatch):
    """For games in this process. Real servers roll as they please."""
    monkeypatch.setattr(secrets, "token_bytes", random.Random(1).randbytes)


@pytest.fixture
def service(tmp_path):
    service = Service(tmp_path)
    yield service
    service.store.close()


@pytest.fixture
def relay():
    relay = Relay()
    relay.start()
    yield relay
    relay.close()
