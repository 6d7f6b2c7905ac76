"""The size of a PNG, and its fonts."""

import font_roboto

# As many as a phone's screen has. Time and size grow with its square.
PIXELS = 960
# Times its width. It bounds the memory that a picture takes.
_TALLEST = 16
FONTS = font_roboto.Roboto, font_roboto.RobotoBold


def check_size(width: float, height: float) -> None:
    if not 0 < height <= _TALLEST * width:
        raise ValueError(f"The SVG has no size, or is over {_TALLEST} times as tall as it is wide.")
