"""What a language model was asked and answered, with each turn's regret, as lines of JSON."""

import itertools
import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from udom_agents.evaluation.regret import Regrets
from udom_agents.evaluation.sample import Sample
from udom_agents.players.language import Exchange, LanguageAgent

FORMAT = 1


class Transcript(NamedTuple):
    title: str  # fit for a file's name
    content: bytes
    refused_replies: int
    forced_moves: int

    def counts(self) -> dict[str, int]:
        return {"refused_replies": self.refused_replies, "forced_moves": self.forced_moves}

    def in_words(self) -> str:
        refused, drawn = f"{self.refused_replies:,}", f"{self.forced_moves:,}"
        return f"{refused} of its replies were refused, and {drawn} of its moves drawn at random."

    def save_in(self, folder: Path) -> Path:
        """Under a name that no file there has."""
        folder.mkdir(parents=True, exist_ok=True)
        paths = (folder / f"{self.title}-{number}.jsonl" for number in itertools.count(1))
        path = next(it for it in paths if not it.exists())
        with path.open("xb") as file:
            file.write(self.content)
        return path


def transcript_of(
    name: str, agent: LanguageAgent, sample: Sample, regrets: Regrets | None
) -> Transcript:
    """The agent must have played nothing since the sample."""
    rules, games, lines = sample.rules, sample.games, []
    refused = forced = 0
    for game, seed in enumerate(sample.seeds.tolist()):
        moves = [rules.action_names[action] for action in sample.actions_of(game)]
        costs = regrets.of(game) if regrets else [None] * len(moves)
        steps = zip(agent.said[game], moves, costs, strict=False)
        turns = [turn for step in steps for turn in _turns(*step)]
        wrong = [turn for turn in turns if turn["verdict"] not in ("legal", None)]
        refused += len(wrong)
        forced += sum(turn["move"] is not None for turn in wrong)
        line = {
            "format": FORMAT,
            "agent": name,
            "rules": rules.name,
            "seed": seed,
            "return": float(games.returns[game]),
            "regret": regrets and float(regrets.totals[game]),
            "cut_short": bool(games.truncated[game]),
            "left": regrets and float(regrets.left[game]),
            "rules_text": agent.rules_text,
            "turns": turns,
        }
        if rules.family:  # a seed deals another level from another set
            levels = rules.family.training
            line |= {"start_level": levels.start, "num_levels": len(levels)}
        lines.append(json.dumps(line) + "\n")
    words = [*re.findall(r"[^\W_]+", rules.name)[:4], *re.findall(r"[^\W_]+", name)[-3:]]
    return Transcript("-".join(words)[:60], "".join(lines).encode(), refused, forced)


def _turns(said: Sequence[Exchange], move: str, regret: float | None) -> Iterator[dict[str, Any]]:
    """One for each reply, of which the last has the move; or one with none, for an only move."""
    *refused, last = [it._asdict() for it in said] or [dict.fromkeys(Exchange._fields)]
    yield from (it | {"move": None, "regret": None if regret is None else 0.0} for it in refused)
    yield last | {"move": move, "regret": regret}
