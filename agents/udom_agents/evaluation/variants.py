"""Scoring the same agents under each variant of a range of rules."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from udom_agents.evaluation.evaluate import Evaluation, Score
from udom_agents.evaluation.held_out import LevelsEvaluation
from udom_agents.evaluation.transcripts import Transcript
from udom_env import RuleRange, Ruleset


class Overall(NamedTuple):
    """One agent over the variants, each of which counts the same."""

    name: str
    variants: int  # fewer than all for best play, where some cannot be solved
    mean: float
    mean_share: float | None  # over the variants that give it a share
    worst_share: float | None


@dataclass(frozen=True)
class RangeEvaluation:
    rule_range: RuleRange
    evaluations: list[Evaluation | LevelsEvaluation]  # one for each variant

    @property
    def transcripts(self) -> list[Transcript]:
        return [each for evaluation in self.evaluations for each in evaluation.transcripts]

    def overall(self) -> list[Overall]:
        by_agent: dict[str, list[Score]] = {}
        for evaluation in self.evaluations:
            for name, score in {name: score for name, score, _ in results(evaluation)}.items():
                by_agent.setdefault(name, []).append(score)
        return [_overall(name, scores) for name, scores in by_agent.items()]

    def to_json(self) -> dict[str, Any]:
        pairs = zip(self.rule_range.overrides, self.evaluations, strict=True)
        return {
            "format": 1,
            "rules": self.rule_range.base.name,
            "variants": [{"overrides": values} | it.to_json() for values, it in pairs],
            "overall": [agent._asdict() for agent in self.overall()],
        }


def evaluate_range(
    rule_range: RuleRange, scorer: Callable[[Ruleset], Evaluation | LevelsEvaluation]
) -> RangeEvaluation:
    """`scorer` is `evaluate` or `evaluate_levels`, with all but the rules given."""
    return RangeEvaluation(rule_range, [scorer(variant) for variant in rule_range.variants])


def results(evaluation: Evaluation | LevelsEvaluation) -> Iterator[tuple[str, Score, float | None]]:
    """Each score with its name, and the optimum or bound that its share is of."""
    if isinstance(evaluation, Evaluation):
        yield from ((score.name, score, evaluation.optimum) for score in evaluation.scores)
        return
    for title, levels in (("training", evaluation.training), ("held out", evaluation.held_out)):
        yield from ((f"{score.name}, {title}", score, levels.bound) for score in levels.scores)


def _overall(name: str, scores: list[Score]) -> Overall:
    shares = [score.share for score in scores if score.share is not None]
    mean = sum(score.mean.value for score in scores) / len(scores)
    mean_share = sum(shares) / len(shares) if shares else None
    return Overall(name, len(scores), mean, mean_share, min(shares, default=None))
