"""What a designer asks of a balanced file: figures to reach, and keys that may move."""

import math
import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from udom_agents.evaluation.figures import Figure, number, percent
from udom_agents.lab.edits import Edit
from udom_agents.lab.names import keys_of
from udom_agents.lab.probe.check import Check
from udom_agents.lab.probe.context import ProbeContext
from udom_agents.lab.probe.detector import Detector
from udom_agents.lab.probe.detectors.content import places_passed, rooms_used
from udom_env import Ruleset, UdomError
from udom_env.core.design import Limit
from udom_env.files.names import fold, suggest
from udom_env.files.values import parse_number

TARGET, ROOMS, TACTICS = "target", "rooms", "tactics"
_LEEWAY = 0.25  # of a target that is one number, to each side
_ASSIGNMENT = re.compile(r"(.+?)\s*(>=|<=|=)\s*([^=<>]+)")


class Target(NamedTuple):
    name: str
    least: float
    most: float
    is_share: bool

    def __str__(self) -> str:
        least, most = map(percent if self.is_share else number, (self.least, self.most))
        if math.isinf(self.most):
            return f"{self.name} at least {least}"
        if math.isinf(self.least):
            return f"{self.name} at most {most}"
        return f"{self.name} from {least} to {most}"


def parse_target(text: str, rules: Ruleset) -> Target:
    if not (match := _ASSIGNMENT.fullmatch(text.strip())):
        raise UdomError(f"--target {text!r} must have the form NAME=VALUE, as in deaths=20%")
    design = rules.design
    own = {"return": False} | {it.key: it.is_chance for it in design.statistics}
    places = measure.names if (measure := design.contents or design.visits) else ()
    floors = dict.fromkeys([*places, ROOMS, TACTICS] if places else [TACTICS], True)
    known = floors | own | {f"best.{name}": it for name, it in own.items()}
    if (name := {fold(it): it for it in known}.get(fold(match[1]))) is None:
        raise UdomError(f"--target {text!r}: there is no such figure; {suggest(match[1], known)}")
    least, most = _range(match[3], f"--target {text!r}")
    if known[name] and not 0 <= least <= most <= 1:
        raise UdomError(f"--target {text!r}: that is a share, so give it from 0% to 100%")
    if match[2] == "<=":
        least = -math.inf
    elif match[2] == ">=" or (least == most and name not in own and name in floors):
        most = math.inf
    elif least == most:
        least, most = least - _LEEWAY * abs(least), most + _LEEWAY * abs(most)
    if name == TACTICS and most != math.inf:
        raise UdomError(f"--target {text!r}: give the least that each tactic must add, as in 1%")
    return Target(name, least, most, known[name])


def by_figure(targets: Sequence[Target]) -> dict[str, Target]:
    """Two for one figure must both be met."""
    joined: dict[str, Target] = {}
    for it in targets:
        other = joined.get(it.name, it)
        joined[it.name] = it._replace(
            least=max(it.least, other.least), most=min(it.most, other.most)
        )
        if joined[it.name].least > joined[it.name].most:
            raise UdomError(f"--target: {other} and {it} cannot both be met")
    return joined


def _range(text: str, place: str) -> tuple[float, float]:
    """In 15..25%, both are in percent."""
    scale, ends = 100 if "%" in text else 1, text.replace("%", "").split("..", 1)
    least, most = parse_number(ends[0]), parse_number(ends[-1])
    if least is None or most is None or least > most:
        raise UdomError(f"{place} needs a number, or a range such as 2..5 with the least first")
    return float(least / scale), float(most / scale)


def target_detector(target: Target) -> Detector:
    limit = Limit("<", target.least, str(target), "", target.is_share)
    return Detector(TARGET, "Target", limit, partial(_checks, target), subject=str(target))


def _checks(target: Target, context: ProbeContext, limit: Limit) -> Iterator[Check]:
    """One for each bound. An estimate must be within it with its whole interval."""
    limits = limit, limit._replace(relation=">", default=target.most)
    for name, figure in _figures(target.name, context).items():
        hints = (*context.rules.game.setbacks, name) if "deaths" in name else (name,)
        subject, numbers = str(target._replace(name=name)), {name: figure}
        for end, own in zip(figure.bounds, limits, strict=True):
            if math.isfinite(own.default):
                yield Check(
                    Figure(end), own, subject, subject=subject, numbers=numbers, hints=hints
                )


def _figures(name: str, context: ProbeContext) -> dict[str, Figure]:
    key, own = name.removeprefix("best."), {"return", *(it.key for it in context.design.statistics)}
    if key in own:
        play = context.blind_play if key == name else context.best
        return {name: play.value if key == "return" else play.statistics[key]}
    if name == ROOMS:
        return rooms_used(context)
    # An edit may have emptied the place, and must not meet the target by that.
    return {name: places_passed(context).get(name, Figure(0.0))}


class Freedom(NamedTuple):
    """Keys that may move, and how far."""

    pattern: str
    least: float = -math.inf
    most: float = math.inf

    def covers(self, key: str) -> bool:
        pattern = fold(self.pattern).replace("[", "[[]")
        return fnmatchcase(fold(key), pattern) or fnmatchcase(fold(key), f"{pattern}.*")


def parse_freedom(text: str, rules: Ruleset) -> Freedom:
    pattern, _, span = (it.strip() for it in text.partition("="))
    freedom = Freedom(pattern, *(_range(span, f"--key {text!r}") if span else ()))
    keys = [it.dotted for it in keys_of(rules)]
    if not any(map(freedom.covers, keys)):
        raise UdomError(f"--key {text!r}: the rules have no such key; {suggest(pattern, keys)}")
    return freedom


def is_within(freedoms: Sequence[Freedom], edit: Edit) -> bool:
    def fits(freedom: Freedom, value: object) -> bool:
        if math.isinf(freedom.least):
            return True
        try:
            return freedom.least <= float(Fraction(str(value))) <= freedom.most
        except ValueError:  # a range holds only numbers
            return False

    return not freedoms or all(
        any(it.covers(key) and fits(it, value) for it in freedoms)
        for key, value in edit.overrides.items()
    )
