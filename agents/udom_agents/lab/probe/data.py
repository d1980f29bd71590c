"""A probe as plain data, for JSON."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from typing import Any

from udom_agents.evaluation.figures import Figure
from udom_agents.lab.probe.answers import ChartAnswer
from udom_agents.lab.probe.causes import Cause
from udom_agents.lab.probe.check import Check, meaning
from udom_agents.lab.probe.examination import Examination, Trait
from udom_agents.lab.probe.findings import Finding, Fix
from udom_agents.lab.probe.probing import Probe
from udom_agents.lab.probe.rankings import RankingAnswer
from udom_agents.lab.probe.stories import Story

FORMAT = 1


def probe_json(probe: Probe, with_replays: bool) -> dict[str, Any]:
    data: dict[str, Any] = _plain(
        {
            "format": FORMAT,
            "name": probe.rules.name,
            "optimum": probe.best.to_json()["value"] if probe.best.exact else None,
            "exact": probe.best.exact,
            **({"upper_bound": True} if probe.best.exact and probe.rules.hidden else {}),
            "best_play": probe.best,
            "player": probe.player,
            "stopped": probe.is_stopped,
            "notes": probe.notes,
            "findings": [
                it for finding in probe.findings for it in _findings(probe, finding, with_replays)
            ],
            "checks": [_check(check) | {"status": check.status} for check in probe.checks],
            "ladder": [vars(rung) for rung in probe.ladder],
            "tactics": probe.tactics,
            "items": probe.items,
            "questions": {
                it.contrast.key: {
                    "question": it.contrast.question,
                    "answer": it.answer,
                    "sides": it.sides,
                }
                for it in probe.contrasts
            }
            | {it.chart.key: _chart(it) for it in probe.charts}
            | {
                it.breakdown.key: {
                    "question": it.breakdown.question,
                    "player": it.player,
                    "rows": it.rows,
                }
                for it in probe.breakdowns
            }
            | {it.ranking.key: _ranking(it) for it in probe.rankings},
            "risk_curve": [
                {
                    "reward": it.reward,
                    "chance": it.chance,
                    "haul": it.haul,
                    "as_written": it.as_written,
                }
                for it in probe.frontier
            ],
            "visits": probe.visits,
            **({"agent": _agent(probe.agent, with_replays)} if probe.agent else {}),
            "settings": asdict(probe.effort),
            "rules": probe.rules.to_dict(),
        }
    )
    return data


def assignments(overrides: Mapping[str, Any]) -> list[str]:
    """As `--set` takes them. A plain = would end the key, and names match in any width."""
    return [
        key.replace("=", "\N{FULLWIDTH EQUALS SIGN}") + f"={json.dumps(value, ensure_ascii=False)}"
        for key, value in overrides.items()
    ]


def _check(check: Check) -> dict[str, Any]:
    threshold = {"value": check.limit.default, "meaning": meaning(check.limit)}
    return {
        "kind": check.kind,
        "subject": check.subject,
        **check.figure.to_json(),
        "threshold": threshold,
    }


def _findings(probe: Probe, finding: Finding, with_replay: bool) -> Iterator[dict[str, Any]]:
    """One for each kind that has this cause."""
    for kind in dict.fromkeys(it.kind for it in finding.checks):
        first, *rest = (_evidence(it, with_replay) for it in finding.checks if it.kind == kind)
        yield first | {
            "merged": rest,
            "same_cause_as": None if kind == finding.check.kind else finding.check.kind,
            "worth": finding.worth(probe.best.value),
            "causes": list(map(_cause, finding.causes)),
            "fix": finding.fix and _fix(finding.fix),
            "changes_tried": finding.tried,
        }


def _evidence(check: Check, with_replay: bool) -> dict[str, Any]:
    return _check(check) | {
        "sentence": check.sentence,
        "numbers": {check.limit.figure: check.figure, **check.numbers},
        "table": check.table and check.table.rows,
        "example": check.story and _example(check.story),
        "replay": check.story.file_name if check.story and with_replay else None,
    }


def _cause(cause: Cause) -> dict[str, Any]:
    return {
        "target": cause.edit.target,
        "summary": cause.edit.summary,
        "set": assignments(cause.edit.overrides),
        "removes": cause.removed,
        "value_after": cause.figure,
    }


def _fix(fix: Fix) -> dict[str, Any]:
    return {
        "summary": fix.change.summary,
        "set": assignments(fix.change.overrides),
        "best_play_after": fix.best,
        "value_after": fix.figure,
        "statistics_after": fix.statistics,
        "also_mends": list(map(_check, fix.also_mends)),
        "findings_after": list(map(_check, fix.leaves)),
    }


def _agent(agent: Examination, with_replays: bool) -> dict[str, Any]:
    return {
        "name": agent.name,
        "return": agent.value,
        "share": agent.share,
        "gap": agent.gap,
        "cut_short": agent.cut_short,
        **(agent.transcript.counts() if agent.transcript else {}),
        "traits": [_trait(trait, with_replays) for trait in agent.traits],
        "statistics": {key: pair._asdict() for key, pair in agent.statistics.items()},
        "counters": {name: pair._asdict() for name, pair in agent.counters.items()},
    }


def _trait(trait: Trait, with_replay: bool) -> dict[str, Any]:
    return {
        "kind": trait.kind,
        "subject": trait.subject,
        "figure": trait.limit.figure,
        **trait.figures._asdict(),
        "threshold": {"value": trait.limit.default, "relation": trait.limit.relation},
        "status": trait.status,
        "best_status": trait.best_status,
        "sentence": trait.check and trait.check.sentence,
        "table": trait.check and trait.check.table and trait.check.table.rows,
        "causes": list(map(_cause, trait.causes)),
        "example": trait.story and _example(trait.story),
        "replay": trait.story.file_name if trait.story and with_replay else None,
    }


def _example(story: Story) -> dict[str, Any]:
    narration = [story.opening, *(line.text for line in story.lines)]
    return {"caption": story.replay.caption, "narration": narration, "return": story.total}


def _chart(answer: ChartAnswer) -> dict[str, Any]:
    return {
        "question": answer.chart.question,
        "exact": answer.exact,
        "across": answer.chart.across,
        "up": answer.chart.up,
        "grids": [vars(grid) for grid in answer.grids],
        "rule_of_thumb": answer.rule_of_thumb and vars(answer.rule_of_thumb),
    }


def _ranking(answer: RankingAnswer) -> dict[str, Any]:
    choices = [
        {"subject": it.choice.subject, "without": it.without, "adds": it.gains, "spread": it.spread}
        for it in answer.choices
    ]
    return {"question": answer.ranking.question, "answer": answer.answer, "choices": choices}


def _plain(data: Any) -> Any:
    if isinstance(data, Figure):
        return data.to_json()
    if isinstance(data, Mapping):
        return {key: _plain(value) for key, value in data.items()}
    return [_plain(item) for item in data] if isinstance(data, list) else data
