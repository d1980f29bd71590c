"""Random Delve for a player who only reads. It tells of the known dungeon alone."""

from collections.abc import Iterator
from typing import Any

from udom_env.dungeon.generating import TYRANT
from udom_env.dungeon.stocking import WANDERERS
from udom_env.files.names import counted
from udom_env.games.delve import briefing as delve
from udom_env.games.delve_random.known import known_dungeon
from udom_env.games.delve_random.schema import RandomDelveSpec
from udom_env.text.wording import joined


def rules(spec: RandomDelveSpec) -> Iterator[str]:
    sampler, recipe = spec.sampler(), spec.dungeon
    yield from delve.outline(sampler)
    yield from delve.bestiary(sampler, WANDERERS * bool(spec.wandering))
    yield joined(
        f"The dungeon is new each game. It has {recipe.rooms} rooms, numbered as they are found,",
        "and no locked doors or goals. Room 1 is the entrance. Of the rest, about a third hold a",
        "monster, a sixth a trap and a sixth an obstacle. Treasure is likeliest with a monster.",
        recipe.danger and "Danger and treasure grow with depth.",
        recipe.hoard
        and f"In the deepest room, the {TYRANT.name} (Power {TYRANT.power}, Toughness "
        f"{TYRANT.toughness}) keeps {counted(recipe.hoard, 'pouch')}.",
    )


def details(spec: RandomDelveSpec, state: Any) -> Iterator[str]:
    return delve.details(known_dungeon(spec, state), state)
