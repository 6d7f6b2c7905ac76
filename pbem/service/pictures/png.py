"""Draw pictures one at a time, in one thread, so that all of them use the same few megabytes."""

from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec

_thread = ThreadPoolExecutor(1, "pictures")


def rasterised(svg: str) -> bytes:
    """It blocks. Raises ValueError for what cannot be drawn."""
    # A server that sends no pictures is spared its libraries.
    if find_spec("pylunasvg"):
        from pbem.service.pictures.rasteriser import png_of
    else:
        from pbem.service.pictures.slow_rasteriser import png_of

    drawing = _thread.submit(png_of, svg)
    # A panic in a Rust library is no Exception, and would pass for a call to stop the server.
    if (error := drawing.exception()) and not isinstance(error, Exception):
        raise ValueError("The SVG could not be drawn.") from error
    return drawing.result()
