"""A linear model of how each key moves each check's figure, from the edits tried so far."""

import math
from collections.abc import Sequence
from dataclasses import replace

from udom_agents.evaluation.figures import Figure
from udom_agents.lab.edits import Edit
from udom_agents.lab.probe.check import Check

_REACH = 2.5  # times the step that was measured; beyond that the slope is not trusted


class Slopes:
    def __init__(self) -> None:
        # By the edit's target and way, and then by check: the latest slope, and over what step.
        self._slopes: dict[tuple[str, str], dict[object, tuple[float, float]]] = {}

    def note(self, edit: Edit, before: Sequence[Check], after: Sequence[Check]) -> None:
        old = {_name(it): it.figure.value for it in before}
        for check in after:
            if math.isfinite(rise := check.figure.value - old.get(_name(check), math.nan)):
                own = self._slopes.setdefault((edit.target, edit.way), {})
                own[_name(check)] = rise / edit.step, abs(edit.step)

    def predict(self, edit: Edit, checks: Sequence[Check]) -> list[Check] | None:
        """The checks as they might be after the edit, or None if nothing is known of its key."""
        opposite = {"up": "down", "down": "up"}.get(edit.way, "")
        slopes = self._slopes.get((edit.target, opposite), {})
        slopes = slopes | self._slopes.get((edit.target, edit.way), {})

        def moved(check: Check) -> Check:
            slope, measured = slopes.get(_name(check), (0, 0))
            step = math.copysign(min(abs(edit.step), _REACH * measured), edit.step)
            return (
                replace(check, figure=Figure(check.figure.value + slope * step)) if slope else check
            )

        return list(map(moved, checks)) if slopes else None


def _name(check: Check) -> object:
    return check.kind, check.subject, check.limit.relation, check.is_of_play or check.parts
