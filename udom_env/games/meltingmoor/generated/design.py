"""Of Delve's scripts and of its questions for the lab, those that name no room."""

from dataclasses import replace

import numpy as np

from udom_env.api import Array, Design, Script
from udom_env.games.meltingmoor.delve import design, styles
from udom_env.games.meltingmoor.delve.design import measures, suspects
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
    sampler = spec.sampler()
    restrictions = [
        replace(it, spec=spec.model_copy(update={k: getattr(it.spec, k) for k in spec.delve_rules}))
        for it in suspects.restrictions(sampler)
    ]
    return Design(
        statistics=design.STATISTICS,
        measure=measures.STATISTICS,
        limits={it.kind: suspects.LIMITS[it.kind] for it in restrictions},
        restrictions=restrictions,
        contrasts=design.contrasts(sampler),
        retreat=design.BACKING_OUT,
    )
