"""How many states a campaign has, estimated without listing them."""

import math

from udom_env.engine.game import Size
from udom_env.games.caves.schema import CavesSpec
from udom_env.games.caves.world import WAYS
from udom_env.games.crossing.size import journey_states
from udom_env.hero.character import Build

_MOVES_A_ROUND = 8
_SHARE_REACHED = 0.25


def estimate_size(spec: CavesSpec) -> Size:
    atlas, stock = spec.atlas, spec.stock
    hoards = sum(room.treasure > 0 for room in atlas.rooms.values())
    largest = max(len(cave.rooms) for cave in spec.caves.values())
    explored = 1.5 ** (largest if spec.exit.reset_rooms else len(atlas.rooms))
    carried = min(2**hoards, atlas.treasure + 1) ** 0.5 if len(atlas.caves) > 1 else 1
    purses = min(spec.most_purse + 1, 4 ** len(stock.wares)) * 2 ** len(stock.wares)
    gel = spec.journey.tins + 1 if atlas.trails and spec.slate else 1
    world = (spec.watches + 1) * 2**hoards * explored * carried * purses * gel
    heroes = sum(_lessons(spec, it) * _places(spec, it) for it in stock.builds.values())
    return Size(_SHARE_REACHED * world * heroes, by_scenes=False)


def _places(spec: CavesSpec, hero: Build) -> float:
    """Where a hero can be, and how hurt."""
    atlas, rooms = spec.atlas, spec.atlas.rooms.values()
    foes = [spec.foes[room.foe] for room in rooms if room.foe]
    fights = sum((it.hp + spec.armor_of(it).hp) * len(it.tactic) * _MOVES_A_ROUND for it in foes)
    hurt = not all(room.is_safe for room in rooms) or atlas.trails
    health = spec.hp_of(hero) + spec.armor_of(hero).hp if hurt else 1
    journeys = sum(journey_states(spec, hero, it.values()) for it in atlas.trails.values())
    return health * (len(atlas.caves) + len(rooms) + fights) + journeys


def _lessons(spec: CavesSpec, hero: Build) -> float:
    """The ranks, points and abilities that a hero can come to have."""
    atlas, learning = spec.atlas, spec.learning
    tried: set[str | None] = {
        WAYS[way] for it in atlas.rooms.values() for way in spec.checks_in(it)
    }
    tried |= {"stealth", "chase", "hardship"} if atlas.trails else set()
    unlimited = {"social", "chase", spec.skill_for(hero, "combat")} if atlas.foes else set()
    counts = []
    for skill in filter(None, tried | unlimited):
        failures = spec.watches if spec.time.retry and skill not in unlimited else math.inf
        ranks = min(learning.max_rank - hero.ranks.get(skill, 0), math.sqrt(2 * failures))
        abilities = spec.styles[skill].abilities if skill in spec.styles else ()
        counts.append((ranks + 1) * (min(learning.max_points, failures) + 1) * 2 ** len(abilities))
    return math.prod(sorted(counts))
