"""A benchmark as JSON and as CSV."""

import csv
import io
import math
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from udom_agents.evaluation.figures import Figure
from udom_agents.lab.benchmark.aggregates import RESAMPLES, Comparison
from udom_agents.lab.benchmark.results import Benchmark, Board, Result, Standing
from udom_agents.lab.benchmark.scoring import SCORING_SEED
from udom_agents.report.printable import number_cell, text_cell

FORMAT = 1
_RESULT_COLUMNS = (
    *("environment", "trained_on", "agent", "seed", "status", "score", "return", "return_low"),
    *("return_high", "regret", "optimum", "random", "games", "illegal_actions", "truncated"),
    *("steps", "seconds", "script", "checkpoint", "failure", "restores_states", "transcript"),
    *("refused_replies", "forced_moves"),
)
_AGGREGATE_COLUMNS = (
    *("environments", "agent", "seeds", "status", "iqm", "iqm_low", "iqm_high"),
    *("mean", "mean_low", "mean_high", "restores_states", "tier"),
)
_CURVE_COLUMNS = "environment", "agent", "seed", "steps", "seconds", "figure", "value"


def benchmark_json(benchmark: Benchmark, compared: Sequence[Comparison]) -> dict[str, Any]:
    suite = benchmark.suite
    return {
        "format": FORMAT,
        "suite": suite.name,
        "seeds": list(range(suite.seeds)),
        "episodes": suite.episodes,
        "scoring_seed": SCORING_SEED,
        "max_states": suite.max_states,
        "bootstrap_resamples": RESAMPLES,
        "machines": [machine.model_dump() for machine in benchmark.machines],
        "failures": [{"job": job, "reason": reason} for job, reason in benchmark.failures],
        "comparisons": [
            {"tier": it.tier, "environments": it.environments, "agents": [*_aggregate_rows(it)]}
            for it in compared
        ],
        "environments": [_board_json(benchmark, board) for board in benchmark.boards],
    }


def _board_json(benchmark: Benchmark, board: Board) -> dict[str, Any]:
    place, rules = board.environment, board.environment.rules
    held_out = rules.family and rules.family.held_out
    return {
        "label": place.label,
        "trained_on": (place.home or place).label,
        "rules_name": rules.name,
        "rules_digest": rules.digest,
        "scored_levels": held_out and {"start_level": held_out.start, "num_levels": len(held_out)},
        "optimum": board.optimum,
        "why_no_optimum": (board.reference and board.reference.why_none) or None,
        "random": board.random and board.random.figure.to_json(),
        "agents": [_standing_json(benchmark, board, it) for it in board.standings],
        "rules": rules.to_dict(),
    }


def _standing_json(benchmark: Benchmark, board: Board, standing: Standing) -> dict[str, Any]:
    results = []
    for result in standing.results:
        run, row = result.run, _result_row(board, result)
        if result.score:
            row["tactics"] = result.score.tactics
        if run:
            row["machine"] = benchmark.machines.index(run.machine)
            row["checkpoint_steps"] = run.checkpoint_steps
            row["curve"] = [
                {"steps": steps, "seconds": seconds, **figures}
                | ({"checkpoint": result.checkpoints[steps]} if steps in result.checkpoints else {})
                for steps, seconds, figures in _curve(board, result)
            ]
        results.append(row)
    return {"label": standing.entrant.label, **_about(board, standing), "results": results}


def _about(board: Board, standing: Standing) -> dict[str, Any]:
    entrant, trial = standing.entrant, standing.trial
    if trial is None:
        assert entrant.player is not None
        return {"player": Path(entrant.player.name).name, "player_digest": entrant.player.digest}
    about: dict[str, Any] = {"settings": trial.settings.model_dump(mode="json", exclude={"seed"})}
    if trial.code:
        about = {"learner": Path(trial.code.name).name, "learner_digest": trial.code.digest}
        about["settings"] = {**trial.config, "steps": trial.settings.steps}
    about["tuning"] = [
        {"values": it.tuned, "return": value, "chosen": it is trial}
        for it, value in zip(entrant.trials, standing.tuning, strict=False)
    ]
    if found := board.discovery_by(standing):
        steps = {key: _finite(getattr(found, key)) for key in ("median", "low", "high")}
        by_seed = list(map(_finite, found.by_seed))
        about["discovery"] = steps | {"confidence": found.confidence, "by_seed": by_seed}
    return about


def _finite(steps: float) -> float | None:
    return steps if math.isfinite(steps) else None


def _result_row(board: Board, result: Result) -> dict[str, Any]:
    row: dict[str, Any] = {"seed": result.seed, "status": "failed", "failure": result.failure}
    if score := result.score:
        row = {
            "seed": result.seed,
            "status": "exact" if score.figure.exact else "estimated",
            "score": board.scaled(score.value),
            **_with_ends("return", score.figure),
            "regret": board.regret(score.value),
            **score.model_dump(include={"games", "illegal_actions", "truncated", "script"}),
            **score.refusals,
        }
    if result.run:
        row |= {"steps": result.run.steps, "seconds": result.run.seconds}
        row |= {"checkpoint": result.checkpoint, "restores_states": result.run.restores_states}
    return row | ({"transcript": result.transcript} if result.transcript else {})


def _aggregate_rows(comparison: Comparison) -> Iterator[dict[str, Any]]:
    for it in comparison.aggregates:
        row = {"agent": it.agent, "seeds": it.seeds, "status": "complete" if it.iqm else "failed"}
        row["restores_states"] = it.restores_states
        yield row | _with_ends("iqm", it.iqm) | _with_ends("mean", it.mean)


def _with_ends(name: str, figure: Figure | None) -> dict[str, float | None]:
    low, high = (figure and figure.interval) or (None, None)
    return {name: figure.value if figure else None, f"{name}_low": low, f"{name}_high": high}


def _curve(board: Board, result: Result) -> Iterator[tuple[int, float, dict[str, float]]]:
    """Empty under other rules than those trained on, to which the curve belongs."""
    for point in result.run.curve if result.run and board.environment.home is None else ():
        regret = board.regret(point.figures["return"])
        first = {} if regret is None else {"regret": regret}
        yield point.steps, point.seconds, first | point.figures | {"exact": point.exact}


def results_csv(benchmark: Benchmark) -> str:
    """One row for each environment, agent and seed."""
    rows = (
        {
            "environment": board.environment.label,
            "trained_on": result.run and (board.environment.home or board.environment).label,
            "agent": standing.entrant.label,
            "optimum": board.optimum,
            "random": board.random and board.random.value,
            **_result_row(board, result),
        }
        for board, standing, result in _results(benchmark)
    )
    return _csv(_RESULT_COLUMNS, rows)


def aggregates_csv(compared: Sequence[Comparison]) -> str:
    rows = (
        {"environments": " + ".join(comparison.environments), "tier": comparison.tier, **row}
        for comparison in compared
        for row in _aggregate_rows(comparison)
    )
    return _csv(_AGGREGATE_COLUMNS, rows)


def curves_csv(benchmark: Benchmark) -> str:
    """One row a figure, since each game has its own tactics."""
    rows = (
        (board.environment.label, standing.entrant.label, result.seed, steps, seconds, *figure)
        for board, standing, result in _results(benchmark)
        for steps, seconds, figures in _curve(board, result)
        for figure in figures.items()
    )
    return _csv(_CURVE_COLUMNS, (dict(zip(_CURVE_COLUMNS, row, strict=True)) for row in rows))


def _results(benchmark: Benchmark) -> Iterator[tuple[Board, Standing, Result]]:
    for board in benchmark.boards:
        for standing in board.standings:
            for result in standing.results:
                yield board, standing, result


def _csv(columns: Sequence[str], rows: Iterable[dict[str, Any]]) -> str:
    content = io.StringIO()
    writer = csv.writer(content, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(columns)
    writer.writerows([_cell(row.get(column)) for column in columns] for row in rows)
    return content.getvalue()


def _cell(value: str | float | None) -> str | float | None:
    if isinstance(value, str):
        return text_cell(value)
    return None if value is None else number_cell(value + 0)  # True is 1
