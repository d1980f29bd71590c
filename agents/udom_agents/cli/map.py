"""`udom map`."""

import io
import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from udom_agents.cli.options import ForceOption, RulesArgument, SetOption, check_output, rules_from
from udom_agents.cli.terminal import console
from udom_agents.report.printable import printable
from udom_env import UdomError
from udom_env.core.display import Place
from udom_env.files.writing import write_whole


def map_(
    rules: RulesArgument,
    assignments: SetOption = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw it to a .png or .svg file.")
    ] = None,
    force: ForceOption = False,
) -> None:
    """Draw the rooms, what is in them, and their doors."""
    ruleset = rules_from(rules, assignments)
    if not ruleset.places:
        raise UdomError(f"{ruleset.name} is a game of {ruleset.game.name}, which has no map")
    check_output(out, force, ".png", ".svg")
    title = ruleset.title
    if ruleset.family:
        title += f" level {ruleset.family.training.start}"
        logging.getLogger(__name__).info(f"This is {title}. --set start_level=N draws another.")
    if out is None:
        from udom_env.render.text_maps import TextMaps

        screen = console()
        screen.print(*TextMaps(ruleset.places).page(screen.width), sep="\n")
    else:
        _save(ruleset.places, title, out)
        print(printable(f"The map is in {out}"))


def _save(places: Sequence[Place], title: str, out: Path) -> None:
    from PIL import Image

    from udom_env.render.paint import paint
    from udom_env.render.picture_map import draw_map
    from udom_env.render.shapes import to_svg

    shapes, width, height = draw_map(places, title)
    if out.suffix.lower() == ".svg":
        write_whole(out, to_svg(shapes, width, height).encode())
    else:
        image = Image.new("RGB", (width, height))
        paint(image, shapes)
        image.save(content := io.BytesIO(), "png")
        write_whole(out, content.getvalue())
