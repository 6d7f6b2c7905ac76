"""A form's bytes, as browsers send them and as they do not."""

import pytest

from pbem.web.pages.forms import MOST_FIELDS, read_form

MULTIPART, END = 'multipart/form-data; boundary="edge"', b"--edge--\r\n"


def part(about, data):
    return b"--edge\r\nContent-Disposition: form-data; %s\r\n\r\n%s\r\n" % (about.encode(), data)


def test_both_encodings_give_the_same_text():
    typed = {"orders": "Zoë + 1\n\n--edge-like &\n", "empty": ""}
    parts = part('name="orders"', "Zoë + 1\r\n\r\n--edge-like &\r\n".encode()) + part('name="empty"', b"")
    no_file = part('name="file"; filename=""', b"")
    other = (parts + no_file + END).replace(b"--edge\r", b"--other\r").replace(END, b"--other--")
    assert read_form("multipart/form-data; boundary=other", other) == (typed, None)
    assert read_form("", b"orders=Zo%C3%AB+%2B+1%0D%0A%0D%0A--edge-like+%26%0D%0A&empty=") == (typed, None)


@pytest.mark.parametrize("name", ["list.txt", "Колода; 1.txt", "a%22b.txt"])
def test_a_file_keeps_its_bytes(name):
    data = bytes(range(256)) + b"\r\n\r\n"
    assert read_form(MULTIPART, part(f'name="file"; filename="{name}"', data) + END) == ({}, data)


@pytest.mark.parametrize(
    "body",
    [
        b"text",
        part('name="a"', b"cut"),
        part("", b"") + END,
        b"--edge\r\n" + END,
        part("name=a", b"") * (MOST_FIELDS + 1) + END,
    ],
    ids=["no parts", "cut short", "no name", "no headers", "too many"],
)
def test_a_damaged_form_is_refused(body):
    with pytest.raises(ValueError, match=r"."):
        read_form(MULTIPART, body)
