"""Of Delve's scripts and of its questions for the lab, those that name no room."""

from dataclasses import replace

import numpy as np

from udom_env.api import Array, Change, Design, Script
from udom_env.games.meltingmoor.delve import design, styles
from udom_env.games.meltingmoor.delve.design import measures, remedies, suspects
from udom_env.games.meltingmoor.generated.schema import RandomDelveSpec


def _for_any_level(script: Script) -> Script:
    return Script(
        script.summary,
        lambda spec, setting: script.build(spec.sampler(), setting),
        script.settings,
        script.default,
    )


STYLES = {name: _for_any_level(script) for name, script in styles.STYLES.items()}


def vary(spec: RandomDelveSpec, style: Array, generator: np.random.Generator) -> Array:
    return styles.vary(spec.sampler(), style, generator)


def lab_design(spec: RandomDelveSpec) -> Design:
    """The lab skips the remedies that name a room or a monster, since these rules have none."""
    sampler, recipe = spec.sampler(), spec.dungeon
    restrictions = [
        replace(it, spec=spec.model_copy(update={k: getattr(it.spec, k) for k in spec.delve_rules}))
        for it in suspects.restrictions(sampler)
    ]
    milder = Change("halve the danger", {"dungeon.danger": str(recipe.danger / 2)})
    graver = Change("raise the danger by 1", {"dungeon.danger": str(recipe.danger + 1)})
    return Design(
        statistics=design.STATISTICS,
        measure=measures.STATISTICS,
        limits={it.kind: suspects.LIMITS[it.kind] for it in restrictions},
        restrictions=restrictions,
        remedies={
            "unbounded_loop": remedies.against_renewal(sampler),
            "not_worth_entering": [milder, *remedies.kinder(sampler)],
            "one_note": [*remedies.more_choices(sampler), graver, *remedies.harsher(sampler)],
        },
        contrasts=design.contrasts(sampler),
        retreat=design.BACKING_OUT,
    )
