"""These judge text alone, and open no connection."""

from ipaddress import ip_network

import pytest

from pbem.service.errors import Denied
from pbem.service.webhooks.targets import checked_url, is_allowed

NOT_PUBLIC = """127.0.0.1 127.9.9.9 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 192.0.0.9 224.0.0.1
    255.255.255.255 ::1 :: fe80::1 fe80::1%eth0 fc00::1 fec0::1 ff0e::1 ::ffff:127.0.0.1 ::ffff:10.0.0.1 ::10.0.0.1
    64:ff9b::10.0.0.1 64:ff9b:1::1 2002:a00:1:: 2001::1"""


@pytest.mark.parametrize("address", NOT_PUBLIC.split())
def test_an_address_that_is_not_public_is_refused(address):
    assert not is_allowed(address)


@pytest.mark.parametrize("address", ["93.184.216.34", "2606:2800:220:1::1", "64:ff9b::93.184.216.34"])
def test_a_public_one_is_not(address):
    assert is_allowed(address)


def test_the_operator_opens_only_the_networks_named():
    allowed = [ip_network("192.168.1.0/24")]
    assert [is_allowed(each, allowed) for each in ("192.168.1.7", "192.168.2.7", "127.0.0.1")] == [True, False, False]


@pytest.mark.parametrize(
    ("url", "code"),
    [
        *(
            (url, "not_public")
            for url in ("http://127.0.0.1:1/", "http://[::1]/", "http://LOCALHOST./", "http://10.0.0.1")
        ),
        *(
            (url, "bad_url")
            for url in ("", "example.org/x", "file:///x", "http://", "http://a:b/", "http://a/\nb", "http://[")
        ),
    ],
)
def test_what_can_be_seen_at_once_is_refused_at_once(url, code):
    with pytest.raises(Denied) as refusal:
        checked_url(url, ())
    assert refusal.value.code == code
