"""Duel's scripted styles."""

import numpy as np

from udom_env.api import Array, Script, spaced
from udom_env.games.udom.duel.fight.scripts import FightStyle
from udom_env.games.udom.duel.schema import DuelSpec

_PATIENT = {"reads_the_foe": True, "waits_for_openings": True}


def _style(**fields: int) -> Array:
    style = np.zeros(1, FightStyle.dtype)
    for name, value in fields.items():
        style[name] = value
    return style


def _health(spec: DuelSpec) -> int:
    return spec.full_hp - spec.wounds + spec.full_armor


def _thresholds(spec: DuelSpec) -> list[int]:
    return spaced(1, _health(spec), 20)


def threshold(spec: DuelSpec, health: int) -> Array:
    return _style(**_PATIENT, runs_below=min(health, _health(spec) + 1))


def vary(spec: DuelSpec, style: Array, generator: np.random.Generator) -> Array:
    """A copy of a style with one small change, for a search over styles."""
    varied, field = style.copy(), generator.choice(FightStyle.dtype.names or ())
    if field == "runs_below":
        varied[field] = generator.choice(_thresholds(spec))
    else:
        varied[field] = ~varied[field]
    return varied


STYLES = {
    "reckless": Script("always attacks", lambda spec, _: _style()),
    "tactician": Script(
        "meets each smash, uses abilities in the lulls, and never runs",
        lambda spec, _: _style(reads_the_foe=True),
    ),
    "patient": Script(
        "fights as the tactician does, but fends off every blow until there is an opening",
        lambda spec, _: _style(**_PATIENT),
    ),
    "talker": Script(
        "fights patiently until the foe is shaken, then parleys",
        lambda spec, _: _style(**_PATIENT, talks_when_shaken=True),
    ),
    "threshold": Script(
        "fights patiently, and runs below {} HP and armor",
        threshold,
        settings=_thresholds,
        default=lambda spec: max(1, round(_health(spec) / 3)),
    ),
}
