"""Draw an SVG as a PNG.

LunaSVG draws a board in a few milliseconds, so nothing is kept from one picture to the next. It neither joins letters
nor looks for another font, so resvg, which does both and is far slower, adds any text in a script that needs them.
"""

import base64
import io
import math
import re
from typing import Any
from xml.etree.ElementTree import Element, SubElement, fromstring, tostring

import pylunasvg
from PIL import Image

from pbem.engine.render.picture import PAPER
from pbem.service.pictures.canvas import FONTS, PIXELS, check_size

# Roboto has Latin, Greek and Cyrillic. An accent that is written apart from its letter has to be placed.
_OTHER_SCRIPT = re.compile("[^\x00-\u02ff\u0370-\u052f\u1e00-\u1eff\u2010-\u2027\u2212]")
# Pixels above and below a line of such text, whose letters may be taller than Roboto's.
_MARGIN = 20
_NAMESPACE = "http://www.w3.org/2000/svg"
_SHAPES = frozenset({"rect", "circle", "ellipse", "line", "polyline", "polygon", "path", "image", "use"})
# The palette is chosen from every third pixel of every third row.
_SAMPLED = 3
# So many rows are given their colours at a time, which spares a second copy of the whole picture.
_BAND = 400

for _family in ("Roboto", "sans-serif", ""):
    for _is_bold, _file in zip((False, True), FONTS, strict=True):
        pylunasvg.lunasvg_add_font_face_from_file(_family, _is_bold, False, _file)


def png_of(svg: str) -> bytes:
    """With a palette, which makes it a quarter of the size."""
    bitmap = _with_other_scripts(svg) if _OTHER_SCRIPT.search(svg) else _drawn(svg)
    size = PIXELS, bitmap.height()
    pixels: Any = memoryview(bitmap).cast("B")
    sampled = PIXELS // _SAMPLED, math.ceil(size[1] / _SAMPLED)
    sample = Image.frombuffer("RGBX", size, pixels, "raw", "RGBX", 0, 1).resize(sampled, Image.Resampling.NEAREST)
    palette = _rgb(sampled, sample.tobytes()).quantize(method=Image.Quantize.FASTOCTREE)
    image = Image.new("P", size)
    image.putpalette(palette.getpalette() or ())
    for top in range(0, size[1], _BAND):
        band = _rgb((PIXELS, min(_BAND, size[1] - top)), pixels[top * PIXELS * 4 :])
        image.paste(band.quantize(palette=palette, dither=Image.Dither.NONE), (0, top))
    image.save(png := io.BytesIO(), "PNG", compress_level=5)
    return png.getvalue()


def _rgb(size: tuple[int, int], pixels: bytes | memoryview) -> Image.Image:
    return Image.frombytes("RGB", size, pixels, "raw", "BGRX")


def _document(svg: str) -> pylunasvg.Document:
    if not (document := pylunasvg.Document.loadFromData(svg)):
        raise ValueError("The SVG is not well-formed.")
    check_size(document.width(), document.height())
    return document


def _drawn(svg: str) -> pylunasvg.Bitmap:
    return _document(svg).renderToBitmap(PIXELS, backgroundColor=int(f"{PAPER[1:]}ff", 16))


def _with_other_scripts(svg: str) -> pylunasvg.Bitmap:
    """Such text goes over all the rest, as an image."""
    import resvg_py

    rest, texts = fromstring(svg), fromstring(svg)
    for root, wanted in ((rest, False), (texts, True)):
        _keep(root, other_scripts=wanted)
    document = _document(tostring(texts, "unicode"))
    if (bounds := document.boundingBox()).h:
        # resvg's time goes with the area, so it is given only the rows of pixels that have such text.
        left, top, width, _ = map(float, texts.attrib["viewBox"].replace(",", " ").split())
        pixel, scale = width / PIXELS, PIXELS / document.width()
        first, rows = int(bounds.y * scale) - _MARGIN, int(bounds.h * scale) + 2 * _MARGIN
        box = {"x": left, "y": top + first * pixel, "width": width, "height": rows * pixel}
        texts.attrib |= {"xmlns": _NAMESPACE, "viewBox": " ".join(map(str, box.values()))}
        texts.attrib |= {"width": str(PIXELS), "height": str(rows)}
        png = resvg_py.svg_to_bytes(tostring(texts, "unicode"), font_files=list(FONTS))
        place = {name: str(value) for name, value in box.items()}
        SubElement(rest, "image", place, href=f"data:image/png;base64,{base64.b64encode(png).decode()}")
    return _drawn(tostring(rest, "unicode"))


def _keep(parent: Element, *, other_scripts: bool) -> None:
    """Only the text in other scripts, or only all the rest. Tags lose their namespace, for which LunaSVG has no use."""
    parent.tag = parent.tag.rpartition("}")[2]
    for child in list(parent):
        _keep(child, other_scripts=other_scripts)
        is_other = child.tag == "text" and bool(_OTHER_SCRIPT.search("".join(child.itertext())))
        if (child.tag == "text" or child.tag in _SHAPES) and is_other != other_scripts:
            parent.remove(child)
