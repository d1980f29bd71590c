"""A Crossing file at a glance. Nothing here needs Numba."""

from udom_env.engine.display import Door, Place, Summary
from udom_env.files.names import counted
from udom_env.games.crossing.schema import CrossingSpec
from udom_env.games.crossing.surface import Stretch

START, END = "the near cave", "the far cave"


def summary(spec: CrossingSpec) -> Summary:
    stretches, hero, rations = spec.route.values(), spec.sheet, spec.journey.rations
    damp = sum(spec.terrains[stretch.terrain].lurkers > 0 for stretch in stretches)
    shelters = sum(stretch.shelter is not None for stretch in stretches)
    hungry = f"journey.rations ({rations}) will not last the {counted(len(stretches), 'stretch')}"
    return Summary(
        {
            "Hero": f"{spec.hero.build}, HP {spec.hp_of(hero)}, in {hero.armor or 'no armor'}",
            "Stretches": f"{len(stretches)}, of which {damp} damp and {shelters} with a shelter",
            "Pack": f"{rations} rations, {spec.journey.tins} tins" + ", a slate" * spec.slate,
            "Weather": ", ".join(spec.weather),
        },
        [hungry] * (rations < len(stretches)),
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
    return lines + [f"{stretch.shelter} shelter"] * bool(stretch.shelter)
