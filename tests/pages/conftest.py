import pytest

from tests.pages.hosting import Host


@pytest.fixture
def host(service):
    with Host(service) as host:
        yield host
