"""Draw an SVG as a PNG with resvg alone, on machines that LunaSVG is not built for, such as Linux on Arm."""

import io

import resvg_py
from PIL import Image

from pbem.engine.render.picture import PAPER
from pbem.service.pictures.canvas import FONTS, PIXELS, check_size


def png_of(svg: str) -> bytes:
    def drawn(width: int) -> Image.Image:
        png = resvg_py.svg_to_bytes(svg, width=width, background=PAPER, font_files=list(FONTS), font_family="Roboto")
        return Image.open(io.BytesIO(png))

    # A small one tells its shape, before the memory for the real one is taken.
    check_size(*drawn(16).size)
    drawn(PIXELS).convert("RGB").quantize(method=Image.Quantize.FASTOCTREE).save(png := io.BytesIO(), "PNG")
    return png.getvalue()
