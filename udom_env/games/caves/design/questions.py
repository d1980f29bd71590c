"""What a designer may want to know of a campaign."""

from collections.abc import Mapping
from typing import Any

from udom_env.engine.design import Chart, Contrast, Panel, Position
from udom_env.engine.flow import Measure
from udom_env.games.caves.actions import FIXED
from udom_env.games.caves.schema import CavesSpec
from udom_env.games.caves.state import FIGHT

_MOST_ROWS = 16


def ways_through(spec: CavesSpec) -> list[Chart]:
    atlas = spec.atlas
    caves = {name: atlas.caves[cave] for name, cave in zip(atlas.rooms, atlas.cave_of, strict=True)}
    rooms = [name for name, it in atlas.rooms.items() if it.foe or spec.checks_in(it)][:_MOST_ROWS]

    def facing(room: str, hero: str) -> Position:
        return {"phase": "facing", "hero": {"build": hero}, "cave": caves[room], "room": room}

    grid = [[facing(room, hero) for hero in spec.heroes] for room in rooms]
    chart = Chart(
        "ways",
        "Which way through each room?",
        "The best way for a new, unhurt hero who faces the room with all the time still left.",
        across="Hero",
        up="Room",
        choices={FIXED[action]: [action] for action in range(FIGHT + 1)},
        panels=lambda _: [Panel("Each room", spec.heroes, rooms, grid)],
    )
    return [chart] * bool(rooms)


def resets(measure: Measure) -> Contrast:
    def answer(reset: Mapping[str, Any], kept: Mapping[str, Any]) -> str:
        return (
            f"When rooms reset, the hero brings home {reset['Treasure']:.1f} and dies in "
            f"{reset['Deaths']:.1%} of games. When they stay explored, it is "
            f"{kept['Treasure']:.1f} and {kept['Deaths']:.1%}."
        )

    return Contrast(
        "reset_rooms",
        "What does it cost that rooms reset?",
        {
            "Rooms reset": {"exit.reset_rooms": True},
            "Rooms stay explored": {"exit.reset_rooms": False},
        },
        measure,
        {"Treasure": ("treasure", None), "Deaths": ("deaths", None), "Rooms": ("rooms", None)},
        answer,
    )
