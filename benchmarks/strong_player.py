"""How far the strong player falls short, on games that solve. It is not told the solution.

python benchmarks/strong_player.py [RULES ...]
"""

import sys

from udom_agents.evaluation.sample import Sample
from udom_agents.lab.play import Effort, StrongPlay
from udom_agents.lab.probe.context import ProbeContext
from udom_agents.lab.probe.ladder import by_regret
from udom_agents.players.lookahead import has_ruin
from udom_env import load_rules
from udom_env.runtime.batch import game_seeds

PRESETS = ("thawing-keep", "warlord", "fen-road")
GAMES = 1_000  # scored by regret, which leaves little luck


def shortfall(exact: ProbeContext, strong: StrongPlay) -> str:
    earned = strong.earned
    if not has_ruin(exact.rules):
        earned = by_regret(exact, Sample(exact.rules, strong.agent, game_seeds(1, GAMES)))
    size = max(abs(earned.value), exact.rules.reward_weights.max())
    return f"{(exact.best.value.value - earned.value) / size:.1%}"


def habit_error(exact: ProbeContext, strong: StrongPlay) -> float:
    errors = [0.0]
    for habit in exact.design.habits:
        truths = exact.best.expect(habit.measure)
        for name, own in strong.expect(habit.measure).items():
            errors.append(abs(own.value - truths[name].value) / max(own.value, 1))
    return max(errors)


def main() -> None:
    print("| Rules | Shortfall | When restricted | Worst habit |\n| --- | --- | --- | --- |")
    for source in sys.argv[1:] or PRESETS:
        exact = ProbeContext(rules := load_rules(source), Effort(), {})
        strong, restricted = exact.strong_under(rules), []
        for restriction in rules.design.restrictions:
            tied = ProbeContext(exact.restricted(restriction), Effort(), {})
            gap = shortfall(tied, exact.strong_under(tied.rules))
            restricted.append(f"{restriction.subject} {gap}")
        cells = shortfall(exact, strong), ", ".join(restricted), f"{habit_error(exact, strong):.2f}"
        print(f"| {rules.name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
