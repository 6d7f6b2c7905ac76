"""Pictures as PNGs, compared with what resvg, which keeps closest to the standard, makes of them."""

import io

import font_roboto
import pytest
import resvg_py
from PIL import Image, ImageChops, ImageFilter

from pbem.engine.render import framed, label, placed, tag
from pbem.engine.render.picture import PAPER
from pbem.service.pictures.png import rasterised
from tests.support.matches import SHIPPED, played


@pytest.fixture(params=["LunaSVG", "resvg alone"])
def either_library(request, monkeypatch):
    if request.param == "resvg alone":
        monkeypatch.setattr("pbem.service.pictures.png.find_spec", lambda name: None)


def image_of(png):
    return Image.open(io.BytesIO(png)).convert("RGB")


def with_text(text):
    return framed([tag("g", label(text, (99, 20), 20), transform=placed((30, 200), 1.5))], 400, [], "x").svg


def difference(svg):
    """The largest, of 255, once the edges of lines are blurred."""
    fonts = [font_roboto.Roboto, font_roboto.RobotoBold]
    ours = image_of(rasterised(svg))
    # LunaSVG does not kern.
    style = "text { font-kerning: none }" if svg.isascii() else ""
    reference = image_of(resvg_py.svg_to_bytes(svg, width=960, background=PAPER, font_files=fonts, style_sheet=style))
    assert abs(ours.height - reference.height) <= 1
    blurred = (image.filter(ImageFilter.BoxBlur(3)) for image in (ours, reference))
    return ImageChops.difference(*blurred).convert("L").getextrema()[1]


@pytest.mark.parametrize("ruleset", SHIPPED)
def test_a_game_is_drawn_as_the_reference_draws_it(ruleset):
    game = played(ruleset).game
    assert difference(game.play.ruleset.picture(game.desk(0), []).svg) < 50


@pytest.mark.parametrize("name", ["Жора Ωμέγα", '<Ada> & "Ben\'s"', "Zoe\u0308", "محمد", "Ada 山田"])
def test_a_name_in_any_script_is_drawn_in_its_place(name):
    assert difference(with_text(name)) < 50
    assert rasterised(with_text(name)) != rasterised(with_text(""))


def test_a_picture_of_a_games_own_making_needs_no_font_or_paper(
    either_library,
):
    svg = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="-9 -9 90 30"><text y="15">{}</text></svg>'
    assert len({rasterised(svg.format(text)) for text in ("", "Ada", "Ben")}) == 3


@pytest.mark.parametrize("svg", ["", "<svg", '<svg viewBox="0 0 1 30"/>'])
def test_what_is_no_picture_or_far_too_tall_is_refused(either_library, svg):
    with pytest.raises(ValueError):
        rasterised(svg)


def test_a_picture_with_no_size_is_refused():
    with pytest.raises(ValueError, match="no size"):
        rasterised('<svg viewBox="0 0 0 0"/>')


def test_a_librarys_panic_is_an_ordinary_error(monkeypatch):
    def panic(*arguments, **named):
        raise BaseException("index out of bounds")

    monkeypatch.setattr(resvg_py, "svg_to_bytes", panic)
    with pytest.raises(ValueError, match="could not be drawn"):
        rasterised(with_text("山田"))
