"""A linear model of how each key moves each check's figure, from the edits tried so far."""

import math
from collections.abc import Sequence
from dataclasses import replace

from udom_agents.evaluation.figures import Figure
from udom_agents.lab.edits import Edit
from udom_agents.lab.probe.check import Check

_TO_SPEAK_OF = 0.15  # of the way to the limit, for a whole step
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

    def _of(self, edit: Edit) -> dict[object, tuple[float, float]]:
        other, own = (self._slopes.get((edit.target, way), {}) for way in (edit.opposite, edit.way))
        return other | own

    def moves(self, edit: Edit, checks: Sequence[Check]) -> bool:
        """Whether its key is known to move any of these."""
        slopes = self._of(edit)
        reaches = (abs(slopes.get(_name(it), (0, 0))[0]) for it in checks)
        gaps = (abs(it.figure.value - it.limit.default) for it in checks)
        return any(reach > _TO_SPEAK_OF * gap for reach, gap in zip(reaches, gaps, strict=True))

    def predict(self, edit: Edit, checks: Sequence[Check]) -> list[Check] | None:
        """The checks as they might be after the edit, or None if nothing is known of its key."""
        slopes = self._of(edit)

        def moved(check: Check) -> Check:
            slope, measured = slopes.get(_name(check), (0, 0))
            step = math.copysign(min(abs(edit.step), _REACH * measured), edit.step)
            return (
                replace(check, figure=Figure(check.figure.value + slope * step)) if slope else check
            )

        return list(map(moved, checks)) if slopes else None


def _name(check: Check) -> object:
    return check.kind, check.subject, check.limit.relation, check.is_of_play or check.parts
