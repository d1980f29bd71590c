"""All that the probe looks for: in any game, and where a game declares a suspicion of its own."""

from collections.abc import Mapping, Sequence

from udom_agents.lab.probe.detector import Detector
from udom_agents.lab.probe.detectors import basic
from udom_agents.lab.probe.detectors.content import SKIPPED
from udom_agents.lab.probe.detectors.cycles import CYCLE
from udom_agents.lab.probe.detectors.danger import danger_detectors
from udom_agents.lab.probe.detectors.declared import declared_detectors
from udom_agents.lab.probe.detectors.dominance import dominance_detectors
from udom_agents.lab.probe.detectors.harm import HARM_PAYS
from udom_agents.lab.probe.detectors.openings import FIXED_OPENING
from udom_env import Ruleset, UdomError
from udom_env.files.names import suggest


def detectors_of(rules: Ruleset, own: Sequence[Detector] = ()) -> list[Detector]:
    """For a sound game. The basic ones tell whether it is."""
    return [
        *declared_detectors(rules.design),
        *dominance_detectors(rules.design),
        CYCLE,
        *([HARM_PAYS] if rules.game.setbacks else []),
        FIXED_OPENING,
        SKIPPED,
        *danger_detectors(rules),
        basic.ONE_NOTE,
        *own,
    ]


def check_thresholds(detectors: Sequence[Detector], thresholds: Mapping[str, float]) -> None:
    """That on loops cannot be moved: with a paying loop, nothing else holds."""
    limits = {it.kind: it.limit for it in (basic.NOT_WORTH_ENTERING, *detectors)}
    for kind, value in thresholds.items():
        if kind not in limits:
            raise UdomError(f"there is no threshold called {kind!r}; {suggest(kind, limits)}")
        if limits[kind].is_share and value >= 2:
            raise UdomError(f"the threshold {kind} is a share: did you mean {kind}={value:g}%?")
