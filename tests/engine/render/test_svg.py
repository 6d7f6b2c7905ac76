from xml.etree.ElementTree import fromstring

import pytest

from pbem.engine.render import picture as art
from pbem.engine.render.svg import markup, tag
from tests.support.drawn import SVG, Drawn


@pytest.mark.parametrize("name", ['<script>alert("x")</script>', "a&amp;b ]]> --><!--", "' onload='x", "Zoë 李"])
def test_a_name_stays_text_in_an_element_and_in_an_attribute(name):
    element = fromstring(markup(tag("text", text=name, data_piece=name)))
    assert (element.text, element.attrib, len(element)) == (name, {"data-piece": name}, 0)


def test_what_xml_cannot_hold_is_left_out():
    assert fromstring(markup(tag("text", text="A\x00d\x1ba\ud800\u202e"))).text == "Ada"


@pytest.mark.parametrize(("name", "attributes"), [("script", {}), ("g", {"style": "x"}), ("g", {"onclick": "x"})])
def test_nothing_that_styles_or_runs_can_be_built(name, attributes):
    with pytest.raises(ValueError, match="may not use"):
        tag(name, **attributes)


def test_no_two_sides_have_the_same_shape():
    assert len({side_style.shape for side_style in art.SIDE_STYLES}) == len(art.SIDE_STYLES) >= 6


def test_a_legend_wraps_and_cuts_so_that_it_stays_on_the_paper():
    keys = [(art.cross(), "W" * length) for length in (9, 9, 9, 9, 200)]
    root = Drawn(art.framed([], 100, [keys], "alt")).root
    height = float(root.get("viewBox").split()[3])
    for text in root.iter(f"{SVG}text"):
        assert float(text.get("x")) + art.text_width(text.text, 17) <= art.WIDTH
        assert 100 < float(text.get("y")) < height
