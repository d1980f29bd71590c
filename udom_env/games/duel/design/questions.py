"""The questions that UDOM's draft leaves open, put to one duel."""

from collections.abc import Mapping
from typing import Any

from udom_env.engine.design import Chart, Contrast, Panel, spaced
from udom_env.engine.flow import Measure
from udom_env.games.duel.fight.records import ATTACK, DEFEND, FIRST_ABILITY, PARLEY, RUN
from udom_env.games.duel.schema import DuelSpec

_MOST_LINES = 10  # rows or columns in a picture, which must fit a phone
_WINS, _DEATHS = "Chance of a win", "Chance of death"
_READINGS = {
    "middie.ties": (
        "Does it matter who wins a tie?",
        {"Ties go to the defender": "defender", "Ties go to the attacker": "attacker"},
    ),
    "criticals": (
        "Does it matter whether a margin must reach the critical number or exceed it?",
        {"It must reach it": "reach", "It must exceed it": "exceed"},
    ),
    "armor.stops_criticals": (
        "Does it matter whether armor stops criticals once its HP are gone?",
        {"It always stops them": "always", "It stops them while intact": "while_intact"},
    ),
}


def best_actions(spec: DuelSpec) -> Chart:
    choices = {"attack": [ATTACK], "run": [RUN], "parley": [PARLEY], "defend": [DEFEND]}
    if abilities := list(range(FIRST_ABILITY, len(spec.pairing.actions))):
        choices["use an ability"] = abilities
    return Chart(
        "actions",
        "What should the hero do?",
        "The best action before each move of the foe's tactic, with no opening and the foe free.",
        across="The foe's HP and armor",
        up="The hero's HP and armor",
        choices=choices,
        panels=lambda _: _panels(spec),
        rule_of_thumb="threshold",
    )


def _panels(spec: DuelSpec) -> list[Panel]:
    foe = spec.pairing.foe
    own = _healths(spec.full_hp - spec.wounds, spec.full_armor, "")
    theirs = _healths(foe.hp, spec.armor_of(foe).hp, "foe_")
    return [
        Panel(
            f"Move {beat}: the foe will {move}",
            list(theirs),
            list(own),
            [[row | column | {"beat": beat} for column in theirs.values()] for row in own.values()],
        )
        for beat, move in enumerate(foe.tactic, 1)
    ]


def _healths(hp: int, armor: int, whose: str) -> dict[str, dict[str, int]]:
    totals = spaced(1, hp + armor, _MOST_LINES)
    return {str(it): {f"{whose}hp": min(it, hp), f"{whose}armor": max(it - hp, 0)} for it in totals}


def readings(measure: Measure) -> list[Contrast]:
    figures: dict[str, tuple[str, str | None]] = {_WINS: ("wins", None), _DEATHS: ("deaths", None)}
    return [
        Contrast(
            key.rpartition(".")[2],
            question,
            {label: {key: value} for label, value in sides.items()},
            measure,
            figures,
            _answer,
        )
        for key, (question, sides) in _READINGS.items()
    ]


def _answer(first: Mapping[str, Any], second: Mapping[str, Any]) -> str:
    shift = max(abs(first[figure] - second[figure]) for figure in (_WINS, _DEATHS))
    if shift < 1e-9:
        return "Not in this duel: best play wins and dies exactly as often either way."
    return (
        f"{'Yes' if shift >= 0.02 else 'Hardly'}. Best play wins {first[_WINS]:.1%} of games and "
        f"dies in {first[_DEATHS]:.1%} the first way, against {second[_WINS]:.1%} and "
        f"{second[_DEATHS]:.1%} the second."
    )
