"""Writes docs/ids/, one page an environment, from the code. Run it after changing a game."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from udom_agents.players.scripted import ScriptedAgent
from udom_env import Ruleset, load_rules
from udom_env.core.registry import GAMES

FOLDER = Path(__file__).with_name("ids")
_NOTICE = "<!-- Written by docs/generate.py. -->"


def pages() -> dict[str, str]:
    """Each page's text, by file name."""
    environments = {
        env_id: load_rules(f"{game.name}:{preset}")
        for game in GAMES.values()
        for env_id, preset in game.environments.items()
    }
    parts = {_file_name(env_id): _page(env_id, rules) for env_id, rules in environments.items()}
    parts["README.md"] = _index(environments)
    return {name: "\n\n".join([_NOTICE, *blocks]) + "\n" for name, blocks in parts.items()}


def _file_name(env_id: str) -> str:
    return f"{env_id.rpartition('/')[2]}.md"


def _rules_page(rules: Ruleset) -> str:
    return "../levels.md" if rules.family else f"../rules/{rules.game.name}.md"


def _index(environments: dict[str, Ruleset]) -> Iterator[str]:
    yield "# Environment ids"
    yield _table(
        ("Id", "Game", "Preset", "Actions", "Features", "Step limit"),
        (
            (
                f"[`{env_id}`]({_file_name(env_id)})",
                f"[{rules.game.name.title()}]({_rules_page(rules)})",
                f"`{rules.name}`",
                len(rules.action_names),
                len(rules.feature_names),
                f"{rules.max_steps:,}",
            )
            for env_id, rules in environments.items()
        ),
    )


def _page(env_id: str, rules: Ruleset) -> Iterator[str]:
    game = rules.game
    yield f"# `{env_id}`"
    yield (
        f"{game.about}.\nThis id plays the preset `{rules.name}`. See the "
        f"[rules]({_rules_page(rules)}) and the [interface](../environments.md)."
    )
    yield _table(("At a glance", ""), rules.summary.facts.items())
    yield f"## Actions\n\n`Discrete({len(rules.action_names)})`"
    yield _table(("Number", "Name"), ((n, f"`{it}`") for n, it in enumerate(rules.action_names)))
    yield f"## Observation\n\nA float32 `Box` of {len(rules.feature_names)} features, from 0 up."
    yield _table(("Columns", "Features", "Divided by", "At most"), _feature_rows(rules))
    yield "## Counters and reward\n\nEach is in `info`. The return adds up what each has paid."
    pay = zip(rules.counter_names, rules.reward_weights, strict=True)
    yield _table(("Counter", "Each pays"), ((f"`{name}`", f"{paid:g}") for name, paid in pay))
    yield "## Scripted players"
    scripts = rules.game.scripts.items()
    yield _table(
        ("`--agent`", "How it plays"),
        ((f"`{name}`", ScriptedAgent(rules, script).summary) for name, script in scripts),
    )


def _feature_rows(rules: Ruleset) -> Iterator[tuple[str, ...]]:
    """Neighbours such as `in: hall` and `in: crypt` share a row."""
    first = 0
    for (kind, scale, most), group in itertools.groupby(
        rules.features, key=lambda it: (it.name.partition(": ")[0], it.scale, it.most)
    ):
        names = [feature.name for feature in group]
        columns, shown = str(first), f"`{names[0]}`"
        if len(names) > 1:
            columns += f" to {first + len(names) - 1}"
            shown = f"`{kind}: NAME` for " + ", ".join(name.partition(": ")[2] for name in names)
        yield columns, shown, f"{scale:g}", f"{(scale if most is None else most) / scale:g}"
        first += len(names)


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for file_name, text in pages().items():
        (FOLDER / file_name).write_text(text, encoding="utf-8")
