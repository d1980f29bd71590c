"""A probe as plain data, for JSON."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from udom_agents.evaluation.figures import Figure
from udom_agents.lab.probe.answers import ChartAnswer
from udom_agents.lab.probe.check import Check, meaning
from udom_agents.lab.probe.examination import Examination, Trait
from udom_agents.lab.probe.findings import Finding, Fix
from udom_agents.lab.probe.probing import Probe
from udom_agents.lab.probe.rankings import RankingAnswer
from udom_agents.lab.probe.stories import Story
from udom_env.core.design import Change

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
            "findings": [_finding(finding, with_replays) for finding in probe.findings],
            "checks": [_check(check) | {"status": check.status} for check in probe.checks],
            "ladder": [vars(rung) for rung in probe.ladder],
            "tactics": probe.tactics,
            "questions": {
                it.contrast.key: {
                    "question": it.contrast.question,
                    "answer": it.answer,
                    "sides": it.sides,
                }
                for it in probe.contrasts
            }
            | {it.chart.key: _chart(it) for it in probe.charts}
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


def assignments(change: Change) -> list[str]:
    """A change as `--set` takes it. A plain = would end the key, and names match in any width."""
    return [
        key.replace("=", "\N{FULLWIDTH EQUALS SIGN}") + f"={json.dumps(value, ensure_ascii=False)}"
        for key, value in change.overrides.items()
    ]


def _check(check: Check) -> dict[str, Any]:
    threshold = {"value": check.limit.default, "meaning": meaning(check.limit)}
    return {
        "kind": check.kind,
        "subject": check.subject,
        **check.figure.to_json(),
        "threshold": threshold,
    }


def _finding(finding: Finding, with_replay: bool) -> dict[str, Any]:
    return _check(finding.check) | {
        "sentence": finding.check.sentence,
        "numbers": {finding.check.limit.figure: finding.check.figure, **finding.check.numbers},
        "table": finding.check.table and finding.check.table.rows,
        "example": _example(finding.story),
        "replay": finding.story.file_name if with_replay else None,
        "fix": finding.fix and _fix(finding.fix),
        "changes_tried": finding.tried,
    }


def _agent(agent: Examination, with_replays: bool) -> dict[str, Any]:
    return {
        "name": agent.name,
        "return": agent.value,
        "share": agent.share,
        "gap": agent.gap,
        "cut_short": agent.cut_short,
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
        "example": trait.story and _example(trait.story),
        "replay": trait.story.file_name if trait.story and with_replay else None,
    }


def _example(story: Story) -> dict[str, Any]:
    narration = [story.opening, *(line.text for line in story.lines)]
    return {"caption": story.replay.caption, "narration": narration, "return": story.total}


def _fix(fix: Fix) -> dict[str, Any]:
    return {
        "summary": fix.change.summary,
        "set": assignments(fix.change),
        "best_play_after": fix.best,
        "value_after": fix.figure,
    }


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
