"""A program that reads an SVG and writes its PNG. Rasterising holds the GIL, so the server never does it itself."""

import io
import os
import re
import sys

import font_roboto
import resvg_py
from PIL import Image

# As many as a phone's screen has. Time and size grow with its square.
PIXELS = 960
# Roboto has Latin, Greek and Cyrillic. For a name in another script the machine's own fonts are tried.
_OTHER_SCRIPT = re.compile("[^\x00-\u052f\u1e00-\u1eff\u2010-\u2027\u2212]")


def png_of(svg: str) -> bytes:
    drawn = resvg_py.svg_to_bytes(
        svg_string=svg,
        width=PIXELS,
        font_files=[font_roboto.Roboto, font_roboto.RobotoBold],
        skip_system_fonts=not _OTHER_SCRIPT.search(svg),
    )
    # A palette makes it a quarter of the size.
    small = io.BytesIO()
    Image.open(io.BytesIO(drawn)).quantize(method=Image.Quantize.FASTOCTREE).save(small, "PNG")
    return small.getvalue()


if __name__ == "__main__":
    if hasattr(os, "nice"):
        os.nice(5)
    # It may be started long before it is needed, so it loads what it can first.
    Image.preinit()
    if svg := sys.stdin.buffer.read():
        sys.stdout.buffer.write(png_of(svg.decode()))
