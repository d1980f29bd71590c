"""Shapes to pixels. Each outline and each text is drawn once, as a stencil, and then reused."""

import importlib.util
import os
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from udom_env.errors import UdomError
from udom_env.render.letters import plain, wrapped
from udom_env.render.shapes import BASELINE, Box, Polygon, Shape

_SMOOTHING = 4  # Pillow draws hard edges, so stencils are drawn larger and reduced
_POLYGON_REACH = 18


def paint(image: Image.Image, shapes: Iterable[Shape], left: int = 0, top: int = 0) -> None:
    """Paint the part of a drawing whose corner is at `left` and `top`."""
    for it in shapes:
        x, y = it.x - left, it.y - top
        if isinstance(it, Box):
            stencil = _rounded(it.width, it.height, it.radius) if it.radius else None
            image.paste(it.colour, (x, y, x + it.width, y + it.height), stencil)
        elif isinstance(it, Polygon):
            image.paste(it.colour, (x - _POLYGON_REACH, y - _POLYGON_REACH), _polygon(it.points))
        else:
            stencil = _lettering(it.text, it.size, it.bold)
            x -= round(it.align * (stencil.width - 2 * it.size)) + it.size
            image.paste(it.colour, (x, y - it.size), stencil)


def text_width(text: str, size: int, bold: bool = False) -> float:
    return _font(size, bold).getlength(plain(text))


@lru_cache(4_096)
def fitted(text: str, width: int, size: int, bold: bool = False, most: int = 1) -> tuple[str, ...]:
    """The text as at most so many lines of this width."""
    return tuple(wrapped(text, width, lambda part: text_width(part, size, bold), most))


@cache
def has_glyph(letter: str) -> bool:
    missing = _lettering("\U0010fffd", 12, False)
    return letter.isascii() or _lettering(letter, 12, False).tobytes() != missing.tobytes()


@cache
def _font(size: int, bold: bool) -> ImageFont.FreeTypeFont:
    if chosen := os.environ.get("UDOM_FONT"):
        try:
            return ImageFont.truetype(chosen, size)
        except OSError:
            raise UdomError(f"UDOM_FONT: {chosen} is not a font file that can be read") from None
    matplotlib = importlib.util.find_spec("matplotlib")  # slow to import
    assert matplotlib is not None
    assert matplotlib.origin is not None
    fonts = Path(matplotlib.origin).parent / "mpl-data" / "fonts" / "ttf"
    return ImageFont.truetype(fonts / ("DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf"), size)


@lru_cache(4_096)
def _lettering(text: str, size: int, bold: bool) -> Image.Image:
    """With a margin of `size` at each end, for letters that overhang."""
    stencil = Image.new("L", (round(text_width(text, size, bold)) + 2 * size, 2 * size))
    origin = (size, size + round(BASELINE * size))
    ImageDraw.Draw(stencil).text(origin, plain(text), 255, _font(size, bold), anchor="ls")
    return stencil


@lru_cache(1_024)
def _rounded(width: int, height: int, radius: int) -> Image.Image:
    large = Image.new("L", (width * _SMOOTHING, height * _SMOOTHING))
    corners = (0, 0, large.width - 1, large.height - 1)
    ImageDraw.Draw(large).rounded_rectangle(corners, radius * _SMOOTHING, 255)
    return large.reduce(_SMOOTHING)


@cache
def _polygon(points: tuple[tuple[float, float], ...]) -> Image.Image:
    large = Image.new("L", (2 * _POLYGON_REACH * _SMOOTHING,) * 2)
    corners = [(part + _POLYGON_REACH) * _SMOOTHING for point in points for part in point]
    ImageDraw.Draw(large).polygon(corners, 255)
    return large.reduce(_SMOOTHING)
