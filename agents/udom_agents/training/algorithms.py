"""The learners that `--algo` can name. Nothing here imports torch."""

from typing import TYPE_CHECKING, NamedTuple

from udom_agents.plugins import LEARNERS, plugins, register
from udom_env import GameError
from udom_env.core.registry import load_object

if TYPE_CHECKING:
    from udom_agents.training.learner import Learner


class Algorithm(NamedTuple):
    reference: str  # within this package
    summary: str
    masked: bool = False


ALGORITHMS = {
    "maskable-ppo": Algorithm("ppo:PPO", "PPO with action masks; the default", masked=True),
    "ppo": Algorithm("ppo:PPO", "PPO, not told which actions are legal"),
    "dqn": Algorithm("dqn:DQN", "Double DQN, not told which actions are legal"),
    "sb3-maskable-ppo": Algorithm("sb3:SB3", "sb3-contrib's MaskablePPO", masked=True),
    "sb3-ppo": Algorithm("sb3:SB3", "Stable-Baselines3's PPO"),
}


def register_learner(name: str, learner: "type[Learner] | str") -> None:
    """Make `name` an algorithm of `train` and of suites, in this process and its workers.

    `learner` is a subclass of `Learner`, or a reference to one, such as `"my_package:A2C"`.
    """
    register(LEARNERS, name, learner, lambda it: it in ALGORITHMS)


def algorithm_names() -> list[str]:
    return [*ALGORITHMS | plugins(LEARNERS)]


def learner_class(algorithm: str) -> "type[Learner]":
    from udom_agents.training.learner import Learner

    if built_in := ALGORITHMS.get(algorithm):
        found = load_object(f"{__package__}.{built_in.reference}", algorithm)
    else:
        found = plugins(LEARNERS)[algorithm].load()
    if not (isinstance(found, type) and issubclass(found, Learner)):
        raise GameError(f"the learner {algorithm!r} must be a subclass of Learner")
    if found.__abstractmethods__:
        raise GameError(f"the learner {algorithm!r} needs a method learn(rollout_steps, progress)")
    return found


def uses_masks(algorithm: str) -> bool:
    return (ALGORITHMS.get(algorithm) or learner_class(algorithm)).masked
