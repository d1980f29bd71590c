"""A Crossing file at a glance, and how many states it has."""

from collections.abc import Collection

from udom_env.api import Door, Place, Size, Summary, counted
from udom_env.games.udom.crossing.schema import CrossingSpec
from udom_env.games.udom.crossing.surface import Stretch, SurfaceSpec
from udom_env.games.udom.hero.character import Build

START, END = "the near cave", "the far cave"


def summary(spec: CrossingSpec) -> Summary:
    stretches, hero, rations = spec.route.values(), spec.sheet, spec.journey.rations
    damp = sum(spec.terrains[stretch.terrain].lurkers > 0 for stretch in stretches)
    shelters = sum(stretch.shelter is not None for stretch in stretches)
    slate = ", a slate" if spec.slate else ""
    hungry = f"journey.rations ({rations}) will not last the {counted(len(stretches), 'stretch')}"
    return Summary(
        {
            "Hero": f"{spec.hero.name}, HP {spec.hp_of(hero)}, in {hero.armor or 'no armor'}",
            "Stretches": f"{len(stretches)}, of which {damp} damp and {shelters} with a shelter",
            "Pack": f"{rations} rations, {spec.journey.tins} tins{slate}",
            "Weather": ", ".join(spec.weather),
        },
        [hungry] if rations < len(stretches) else [],
    )


def places(spec: CrossingSpec) -> list[Place]:
    on_the_way = [
        Place(name, _contents(spec, stretch), [Door(number + 1, "overland")])
        for number, (name, stretch) in enumerate(spec.route.items(), 1)
    ]
    start = Place(START, [], [Door(1, "overland")], entrance=True)
    return [start, *on_the_way, Place(END, [], [], goal=True)]


def _contents(spec: CrossingSpec, stretch: Stretch) -> list[str]:
    terrain, lines = spec.terrains[stretch.terrain], [stretch.terrain]
    if terrain.lurkers:
        lines.append(f"lurking goo {float(terrain.lurkers):.0%}")
    if stretch.shelter:
        lines.append(f"{stretch.shelter} shelter")
    return lines


_MOVES_A_STEP = 4  # the decision, and the watches and weather that follow it
_SHARE_REACHED = 0.15


def estimate_size(spec: CrossingSpec) -> Size:
    tins = spec.journey.tins * (spec.slate and "harvest" not in spec.forbid)
    return Size(journey_states(spec, spec.sheet, spec.route.values()) * (tins + 1), False)


def journey_states(spec: SurfaceSpec, hero: Build, stretches: Collection[Stretch]) -> float:
    """For each count of tins."""
    armor = spec.armor_of(hero)
    falling = {kind for it in spec.weather.values() if it.gobs for kind in it.kinds}
    lurking = {kind for it in stretches for kind in spec.terrains[it.terrain].kinds}
    holds = 3 + 2 * (1 + spec.goo.creep * armor.plate)
    goo = 1 + len(falling | lurking) * spec.goo.max_size * holds
    health = spec.hp_of(hero) * (armor.hp + 1)
    settings = (len(stretches) + 1) * (spec.journey.rations + 1) * len(spec.weather)
    return _SHARE_REACHED * _MOVES_A_STEP * settings * health * goo
