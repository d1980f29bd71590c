"""Frames as an animated GIF. Only one is held at a time, and only its changes are stored."""

from collections.abc import Iterable, Iterator
from functools import cache

import numpy as np
from PIL import GifImagePlugin, Image, ImageColor

from udom_env.render import colours

_UNCHANGED = 255  # the transparent entry of the palette
_SHADES = 4  # of an ink on a ground, for smooth edges


def gif_parts(frames: Iterable[tuple[Image.Image, float]]) -> Iterator[bytes]:
    """The file, from each frame and the seconds for which it stands."""
    shown = None
    for frame, seconds in frames:
        indexed = frame.quantize(palette=_palette(), dither=Image.Dither.NONE)
        pixels = np.asarray(indexed)
        if shown is None:
            indexed.putpalette(bytes(indexed.getpalette() or []).ljust(3 * 256, b"\0"))
            yield from GifImagePlugin.getheader(indexed, info={"loop": 0})[0]
        else:
            indexed = Image.fromarray(np.where(pixels == shown, np.uint8(_UNCHANGED), pixels))
        yield from GifImagePlugin.getdata(
            indexed, duration=round(1000 * seconds), transparency=_UNCHANGED, disposal=1
        )
        shown = pixels
    yield b";"


@cache
def _palette() -> Image.Image:
    inks = [ImageColor.getrgb(it) for name, it in vars(colours).items() if name.isupper()]
    grounds = (colours.PAPER, colours.CARD, colours.PARTY_TINT, colours.INK)
    blends = [
        np.linspace(ink, ImageColor.getrgb(ground), _SHADES + 1)[1:-1]
        for ink in inks
        for ground in grounds
    ]
    image = Image.new("P", (1, 1))
    image.putpalette(np.vstack([inks, *blends]).round().astype(np.uint8).tobytes())
    return image
