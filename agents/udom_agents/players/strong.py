"""The lab's judge where a game does not solve: a trained policy, which may look a step ahead."""

from dataclasses import dataclass, replace

import numpy as np

from udom_agents.players.encoding import Thermometer
from udom_agents.players.lookahead import expected_returns, has_ruin, safe_masks
from udom_agents.players.numpy_mlp import NumpyMLP
from udom_env import Ruleset, View
from udom_env.compile.records import Array
from udom_env.runtime.view import Ban, allowed_actions

_CLOSE_CALL = 5.0  # a gap in logits, within which the critic has a say
_CRITICS_SAY = 60.0  # in logits, for one unit of return


@dataclass(frozen=True)
class Trained:
    """An actor and a critic, with what it takes to carry them over to other rules."""

    tensors: dict[str, Array]
    features: dict[str, float]  # each one's scale
    actions: tuple[str, ...]
    thermometer: int
    activation: str
    unit: float  # of the critic's values
    can_look_ahead: bool = False
    asks_the_critic: bool = False

    @property
    def last_layer(self) -> int:
        return max(int(name.split(".")[1]) for name in self.tensors if name.startswith("actor."))


class StrongPlayer:
    def __init__(self, rules: Ruleset, trained: Trained, ban: Ban | None = None) -> None:
        self._ban = ban
        self._trained, self._shielded = trained, trained.can_look_ahead and has_ruin(rules)
        self._encode = Thermometer(rules.feature_scales, trained.thermometer)
        tensors = trained.tensors.items()
        critic = {k.replace("critic.", "actor."): it for k, it in tensors if "critic." in k}
        self._actor = NumpyMLP(trained.tensors, trained.activation)
        self._critic = NumpyMLP(critic, trained.activation)

    def act(self, view: View) -> Array:
        actions: Array = self.preferences(view).argmax(axis=1)
        return actions

    def preferences(self, view: View) -> Array:
        """Higher for a better action, in no unit; -inf for one that it would never take."""
        masks = safe_masks(view) if self._shielded else allowed_actions(view, self._ban)
        scores = np.where(masks, self._actor.scores(self._encode(view.observations)), -np.inf)
        if self._trained.asks_the_critic:
            close = scores > scores.max(axis=1, keepdims=True) - _CLOSE_CALL
            rows = np.flatnonzero(close.sum(axis=1) > 1)
            returns = expected_returns(view.select(rows), close[rows], self.values)
            returns -= np.where(close[rows], returns, np.inf).min(axis=1, keepdims=True)
            gains = np.minimum(np.where(close[rows], returns / self._trained.unit, 0), 1e6)
            scores[rows] += _CRITICS_SAY * gains
        return scores

    def values(self, view: View) -> Array:
        """What its critic expects from here on."""
        return self._critic.scores(self._encode(view.observations))[:, 0] * self._trained.unit


def carried_over(trained: Trained, rules: Ruleset) -> Trained:
    """Its weights by the names of features and actions. Those that it has not met start at 0."""
    features, actions, tensors = feature_scales_of(rules), rules.action_names, dict(trained.tensors)
    old, new = (_columns(it, trained.thermometer) for it in (trained.features, features))
    sources = np.array([old.get(it, -1) for it in new])
    rescaling = [
        features[name] / trained.features.get(name, 1) if part is None else 1 for name, part in new
    ]
    for name in ("actor.0.weight", "critic.0.weight"):
        moved = np.where(sources >= 0, tensors[name][:, sources], 0) * rescaling
        tensors[name] = moved.astype(np.float32)
    rows = np.array([(*trained.actions, it).index(it) for it in actions])
    last = trained.last_layer
    for name in (f"actor.{last}.weight", f"actor.{last}.bias"):
        tensors[name] = np.concatenate([tensors[name], np.zeros_like(tensors[name][:1])])[rows]
    return replace(
        trained, tensors=tensors, features=features, actions=actions, asks_the_critic=False
    )


def feature_scales_of(rules: Ruleset) -> dict[str, float]:
    return dict(zip(rules.feature_names, rules.feature_scales.tolist(), strict=True))


def _columns(features: dict[str, float], thermometer: int) -> dict[tuple[str, int | None], int]:
    """The network's inputs: each feature, and then each part of its thermometer."""
    parts = Thermometer(np.array(list(features.values())), thermometer).parts
    names: list[tuple[str, int | None]] = [(name, None) for name in features]
    names += [(name, n) for name, count in zip(features, parts, strict=True) for n in range(count)]
    return {name: column for column, name in enumerate(names)}
