"""What the design lab should ask of a duel."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from udom_env.api import (
    DEAD_OPTION,
    MAX_REWARD,
    Array,
    Chart,
    Contrast,
    Design,
    Measure,
    Panel,
    Restriction,
    Retreat,
    Risk,
    Statistic,
    Transitions,
    dead_option,
    spaced,
)
from udom_env.games.udom.duel import trials
from udom_env.games.udom.duel.fight.records import (
    ATTACK,
    DEFEND,
    FIRST_ABILITY,
    PARLEY,
    PLAIN_ACTIONS,
    RUN,
)
from udom_env.games.udom.duel.schema import DuelSpec
from udom_env.games.udom.hero.schema import forbidding

LIMITS = {"dead_option": DEAD_OPTION._replace(meaning="forbidding an action costs under {}")}
_ACTIVITIES = {"defend": "defending", "parley": "parleying", "run": "running away"}


def restrictions(spec: DuelSpec) -> list[Restriction]:
    exempt = {"attack"} if spec.pairing.foe.talks else {"attack", "parley"}
    return [_dead_option(spec, name) for name in spec.options if name not in exempt]


def _dead_option(spec: DuelSpec, action: str) -> Restriction:
    if action in PLAIN_ACTIONS:
        restricted = forbidding(spec, action)
    else:
        known = [name for name in spec.pairing.hero.abilities if name != action]
        hero = spec.hero.model_copy(update={"abilities": known})
        restricted = spec.model_copy(update={"hero": hero})
    activity = _ACTIVITIES.get(action, f"using {action}")
    return dead_option(action, activity, restricted)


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


STATISTICS = (
    Statistic("wins", "Chance of a win", is_chance=True, headline=True),
    Statistic("parleys", "Chance of a truce", is_chance=True),
    Statistic("escapes", "Chance of an escape", is_chance=True),
    Statistic("deaths", "Chance of death", is_chance=True, headline=True),
    Statistic("wounds", "HP lost"),
    Statistic("skill_points", "Skill points"),
    Statistic("steps", "Steps"),
)


def _count(transitions: Transitions) -> Array:
    steps = transitions.events.legal_actions
    return np.column_stack([*(transitions.events[it.key] for it in STATISTICS[:-1]), steps])


MEASURE = Measure(tuple(it.key for it in STATISTICS), _count)


def design(spec: DuelSpec) -> Design:
    hero, foe = spec.pairing.hero, spec.pairing.foe
    progressions = trials.style_ranks(spec, hero, spec.foe)
    if foe.talks and "parley" in spec.options:
        progressions.append(trials.skill_ranks(spec, hero, "social", foe.first_impression))
    if "run" in spec.options:
        progressions.append(trials.skill_ranks(spec, hero, "chase", foe.athletics))
    return Design(
        statistics=STATISTICS,
        measure=MEASURE,
        limits=LIMITS | trials.LIMITS,
        restrictions=restrictions(spec),
        charts=[best_actions(spec)],
        contrasts=readings(MEASURE),
        risk=Risk("reward.death", -MAX_REWARD, haul="wins", chance="deaths", count="deaths"),
        progressions=progressions,
        matchups=trials.matchups(spec, hero, list(spec.builds), list(spec.foes)),
        retreat=Retreat("runs", ("run",)),
    )
