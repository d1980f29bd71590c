"""Training the strong player: the default learner, and then short rounds that refine it.

Under changed rules only the rounds are played, from the player of the rules before.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import torch

from udom_agents.evaluation.figures import Figure
from udom_agents.evaluation.returns import returns_but_for_ruin
from udom_agents.evaluation.simulate import simulate
from udom_agents.players.lookahead import RUINOUS, can_look_ahead, has_ruin, safe_masks
from udom_agents.players.strong import StrongPlayer, Trained, carried_over, feature_scales_of
from udom_agents.training.hardware import torch_set_up
from udom_agents.training.objective import Objective
from udom_agents.training.ppo import PPO
from udom_agents.training.settings import PPOSettings, settings_for
from udom_env import Ruleset, View
from udom_env.compile.records import Array
from udom_env.core.design import Transitions
from udom_env.runtime.batch import game_seeds
from udom_env.runtime.view import Ban, allowed_actions

_A_ROUND = 1 / 8  # of the steps of the first training
_MOST_ROUNDS = 3
_WORTH_A_ROUND = 0.02  # a gain of this share in the last one
_GAMES = 3_000  # that choose between players; they are not those that measure one
_GAMES_SEED = 2**32
_AVERSION = 30  # in logits
_TAMED = 20  # a ruinous price is learnt as this many times the largest other reward


def train_strong(
    rules: Ruleset,
    start: Trained | None,
    steps: int,
    seed: int,
    advance: Callable[[float], None],
    ban: Ban | None = None,
) -> Trained:
    """`advance` is told of each share of `steps` that is done."""
    settings = settings_for(rules, None, {"steps": (steps := max(steps, 1))})
    assert isinstance(settings, PPOSettings)
    seeds = game_seeds(_GAMES_SEED + seed, min(_GAMES, 100 + steps // 1_000))
    refining = {
        "steps": max(int(steps * _A_ROUND), 1),
        "learning_rate": 0.4 * settings.learning_rate,
        "entropy": settings.entropy / 8,
        "final_entropy": settings.final_entropy / 3,
    }

    def returns_of(trained: Trained) -> Array:
        games = simulate(rules, StrongPlayer(rules, trained, ban), seeds)
        return returns_but_for_ruin(rules, games, _tamed_price(rules))

    def learn(settings: PPOSettings, start: Trained | None, number: int) -> Trained:
        return _learn(rules, settings, start, seed + number, lambda it: advance(it / steps), ban)

    with torch_set_up(threads=1):
        best = carried_over(start, rules) if start else learn(settings, None, 0)
        returns = returns_of(best)
        for number in range(1, 1 + _MOST_ROUNDS):
            latest = learn(settings.model_copy(update=refining), best, number)
            gain = Figure.mean_of((own := returns_of(latest)) - returns)
            if gain.bounds[1] >= 0:  # it has learnt more, so it takes a real drop to pass it over
                best, returns = latest, own
            if gain.bounds[0] <= _WORTH_A_ROUND * abs(returns.mean()):
                break
    looking = replace(best, asks_the_critic=True)
    return looking if best.can_look_ahead and returns_of(looking).mean() > returns.mean() else best


def _learn(
    rules: Ruleset,
    settings: PPOSettings,
    start: Trained | None,
    seed: int,
    advance: Callable[[float], None],
    ban: Ban | None,
) -> Trained:
    torch.manual_seed(seed)
    model = PPO(Objective(_tamed(rules), {}), settings, torch.device("cpu"), seed)
    if start:
        model.network.load_state_dict({k: torch.tensor(it) for k, it in start.tensors.items()})
        scale = model.envs.reward_scale
        scale.mean_square, scale.samples = start.unit**2, 10**9  # so that the critic keeps its unit
        if start.can_look_ahead and has_ruin(rules):
            model.envs.shield = lambda states: safe_masks(View(rules, states))
    if ban:
        model.envs.shield = lambda states: allowed_actions(View(rules, states), ban)
    while (done := model.steps) < settings.steps:
        model.train_iteration()
        advance(model.steps - done)
    return Trained(
        {name: it.numpy().copy() for name, it in model.network.state_dict().items()},
        feature_scales_of(rules),
        rules.action_names,
        settings.thermometer,
        settings.activation,
        model.envs.reward_scale.unit,
        start.can_look_ahead if start else can_look_ahead(model.envs.batch.view()),
    )


def _tamed_price(rules: Ruleset) -> float:
    sizes = np.abs(rules.reward_weights)
    return -_TAMED * float(sizes[sizes < RUINOUS].max(initial=0) or 1)


def _tamed(rules: Ruleset) -> Ruleset:
    ruinous = {key: _tamed_price(rules) for key, it in rules.spec.reward if it <= -RUINOUS}
    reward = rules.spec.reward.model_copy(update=ruinous)
    return Ruleset(rules.game, rules.spec.model_copy(update={"reward": reward}), rules.name)


def set_in_its_ways(trained: Trained, rules: Ruleset) -> Trained:
    """Averse to every action that it does not take under these rules, so that with more freedom
    it still begins as well as it does here."""
    taken = np.zeros(len(trained.actions), np.bool_)

    def watch(games: Array, transitions: Transitions) -> None:
        taken[transitions.action] = True

    simulate(rules, StrongPlayer(rules, trained), game_seeds(_GAMES_SEED, _GAMES), watch)
    bias = f"actor.{trained.last_layer}.bias"
    averse = (trained.tensors[bias] - _AVERSION * ~taken).astype(np.float32)
    return replace(trained, tensors=trained.tensors | {bias: averse})
