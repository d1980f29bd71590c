"""How often each of a campaign's choices is the best, and how rare the last victory is.

Positions come from games of the tuned script with some random plans. A choice counts as best where
it leads every other by MARGIN in the rollouts of two planners, each with its own tuning and dice.
"""

import argparse

import numpy as np

from udom_agents.evaluation.figures import spoken
from udom_agents.lab.play import Effort, Play
from udom_agents.players import make_agent
from udom_agents.players.basic import pick_evenly
from udom_agents.players.planner import Planner
from udom_env import View, load_rules
from udom_env.games.meltingmoor.frontier.state import ENDED, PLANNING
from udom_env.runtime.batch import Batch

MARGIN = 0.1
GAMES, STEPS, WHIMS = 256, 150, 0.15


def positions(rules, count, generator):
    """Different ones outside dungeons and battles."""
    batch, script, seen = Batch(rules, GAMES), Planner(rules, effort=0), []
    batch.seed(range(GAMES))
    batch.reset()
    for _ in range(STEPS):
        choosing = (batch.states["phase"] >= PLANNING) & (batch.states["phase"] != ENDED)
        seen.append(batch.select(np.flatnonzero(choosing)).states)
        whim = choosing & (generator.random(GAMES) < WHIMS)
        actions = np.where(whim, pick_evenly(batch.masks, generator), script.act(batch.view()))
        batch.step(actions, observe=False)
    dtype = batch.states.dtype
    distinct = np.unique(np.concatenate([it.view((np.void, dtype.itemsize)) for it in seen]))
    return View(rules, generator.permutation(distinct)[:count].view(dtype))


def clear_leads(values):
    return values - np.sort(values, axis=1)[:, [-2]] >= MARGIN


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rules", nargs="?", default="bitter-isles")
    parser.add_argument("--positions", type=int, default=1000)
    parser.add_argument("--agents", nargs="*", default=["warlord", "planner:0"])
    options = parser.parse_args()
    rules = load_rules(options.rules)
    view = positions(rules, options.positions, np.random.default_rng(0))
    view = view.select(np.flatnonzero(view.masks.sum(axis=1) > 1))
    first, second = (clear_leads(Planner(rules, seed).action_values(view)) for seed in (0, 1))
    best = first & second
    for name, offered, led in zip(rules.action_names, view.masks.sum(0), best.sum(0), strict=True):
        if offered:
            print(f"{name:28} best in {led:4} of {offered:4} positions")
    for name in options.agents:
        play = Play(rules, make_agent(name, rules), Effort(episodes=20_000), exact=False)
        chance = spoken(play.statistics["conquest"], is_share=True)
        print(f"{name} earns {spoken(play.value)}, and beats the last enemy in {chance} of games")


if __name__ == "__main__":
    main()
