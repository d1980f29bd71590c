"""A family of levels at a glance. Nothing here needs Numba."""

from udom_env.engine.display import Place, Summary
from udom_env.files.document import parse_document
from udom_env.games.delve import overview as delve
from udom_env.games.delve.schema import DelveSpec
from udom_env.games.delve_random.levels import family, level_text
from udom_env.games.delve_random.schema import RandomDelveSpec


def summary(spec: RandomDelveSpec) -> Summary:
    shared, recipe = delve.summary(spec.sampler()).facts, spec.dungeon
    training, held_out, _ = family(spec)
    facts = {
        **{label: shared[label] for label in ("Party", "Checks", "Trips", "Fog")},
        "Levels": _span(training),
        "Held out": _span(held_out),
        "Dungeons": f"{recipe.rooms} rooms, branching {recipe.branching}, loops {recipe.loops}, "
        f"danger {recipe.danger}",
        "Lair": f"{recipe.hoard} pouches, in the deepest room" if recipe.hoard else "none",
        "Encounters": shared["Encounters"],
    }
    return Summary(facts, ["reward.goal is set, but no level has a goal"] * bool(spec.reward.goal))


def _span(levels: range) -> str:
    return f"{len(levels):,}, numbered from {levels.start:,}"


def places(spec: RandomDelveSpec) -> list[Place]:
    """Of the first level, as the GM sees it."""
    file = parse_document(level_text(spec, spec.start_level), "level")
    return delve.places(DelveSpec.model_validate(file.data))
