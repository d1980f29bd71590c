"""Delve's scripted styles, which explore blind under fog."""

import numpy as np

from udom_env.engine.game import Script
from udom_env.engine.records import Array
from udom_env.games.delve import styles as delve
from udom_env.games.delve_random.schema import RandomDelveSpec


def _for_any_level(script: Script) -> Script:
    return Script(
        script.summary,
        lambda spec, setting: script.build(spec.sampler(), setting),
        script.settings,
        script.default,
    )


STYLES = {name: _for_any_level(script) for name, script in delve.STYLES.items()}


def vary(spec: RandomDelveSpec, style: Array, generator: np.random.Generator) -> Array:
    return delve.vary(spec.sampler(), style, generator)
