"""The names and scales of what `observe.py` writes, in the same order."""

from collections.abc import Iterable
from typing import Any

from udom_env.engine.game import Feature
from udom_env.games.caves.observe import SKILL_SCALE
from udom_env.games.caves.schema import CavesSpec
from udom_env.games.caves.world import WAYS
from udom_env.games.crossing.land import journey_features

PHASES = ("choosing", "exploring", "facing", "fighting", "travelling")


def lay_out(rules: Any, spec: CavesSpec, fight: Iterable[Feature]) -> tuple[Feature, ...]:
    """Also tells the rules where each part starts, and its scales."""
    stock, atlas, learning = spec.stock, spec.atlas, spec.learning
    dearest = max([1, *map(stock.price_of, stock.wares)])
    counts = (
        Feature("watches left", spec.watches),
        Feature("carried", max(atlas.treasure // 4, 1), max(atlas.treasure, 1)),
        Feature("purse", 2 * dearest, max(spec.most_purse, 1)),
        Feature("gel", max(spec.journey.tins, 1)),
    )
    rules.scale = tuple(it.scale for it in counts)
    longest = max(map(len, atlas.trails.values()), default=0)
    parts = {
        "journey": journey_features(spec, [f"stretch: {it}" for it in range(longest + 1)]),
        "cave": _each("cave", atlas.caves),
        "bound": _each("bound for", atlas.caves),
        "build": _each("build", stock.builds),
        "weapon": _each("weapon", stock.weapons),
        "suit": [Feature(f"wears: {it}" if it else "unarmored") for it in stock.armors],
        "tools": _each("tool", stock.tool_bits),
        "ranks": _each("rank", stock.skills, SKILL_SCALE, max(learning.max_rank, 1)),
        "points": _each("points", stock.skills, SKILL_SCALE, max(learning.max_points, 1)),
        "abilities": _each("knows", stock.abilities),
        "room": _each("in", atlas.rooms),
        "explored": _each("explored", atlas.rooms),
        "looted": _each("looted", atlas.rooms),
        "fight": fight,
    }
    features = [*counts, *_each("chance", WAYS), *_each("phase", PHASES)]
    for name, part in parts.items():
        rules.column[name] = len(features)
        features += part
    return tuple(features)


def _each(kind: str, names: Iterable[str], *bounds: int) -> list[Feature]:
    return [Feature(f"{kind}: {name}", *bounds) for name in names]
