"""Writes the pages in ids/, keys/ and reference/ from the code. Run it after changing that."""

import importlib
import inspect
import itertools
import textwrap
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import is_dataclass
from pathlib import Path
from typing import Any

import typer

from udom_agents.cli import app
from udom_agents.players.scripted import ScriptedAgent
from udom_env import Ruleset, load_rules
from udom_env.core.game import Game
from udom_env.core.registry import GAMES, Entry
from udom_env.core.starter import ANY_NAME, keys_of

FOLDER = Path(__file__).parent
_PUBLIC = {
    "udom_env.api": "All that a game's author imports.",
    "udom_env": "Loading rules. Importing it registers the ids.",
    "udom_env.solver": "The [exact solver](../solver.md).",
    "udom_env.text": "[Games as text](../language-models.md).",
    "udom_env.text.trl": "[For TRL](../language-models.md#trl).",
    "udom_env.replay": "[Replays](../playing.md).",
    "udom_env.importing": "[Importing maps](../importing.md).",
    "udom_agents.players": "[Agents](../agents.md).",
    "udom_agents.training": "[Training](../training.md).",
    "udom_agents.lab.probe": "[The probe](../probe.md#your-own-detector).",
    "udom_agents.lab.explain": "[Explaining an agent](../agents.md#udom-explain).",
    "udom_agents.lab.proxy": "[Proxy rewards](../reward-hacking.md).",
    "udom_agents.lab.tactics": "Counting what an agent does.",
    "udom_agents.lab.simulate": "Playing seeded episodes.",
}
_BASE_GAMES = ("delve", "duel")  # another game's list of keys points to theirs for what it shares
_NOTICE = "<!-- Written by docs/generate.py. -->"


def pages() -> dict[str, str]:
    """Each page's text, by its path."""
    shipped = [it for it in GAMES.values() if it.module.startswith("udom_env.")]
    environments = {
        env_id: load_rules(f"{game.name}:{preset}")
        for game in shipped
        for env_id, preset in game.environments.items()
    }
    parts = {f"ids/{_file_name(it)}": _page(it, rules) for it, rules in environments.items()}
    parts |= {f"keys/{entry.name}.md": _keys(entry) for entry in shipped}
    parts["ids/README.md"] = _index(environments)
    parts["reference/api.md"], parts["reference/commands.md"] = _api(), _commands()
    return {name: "\n\n".join([_NOTICE, *blocks]) + "\n" for name, blocks in parts.items()}


def _file_name(env_id: str) -> str:
    return f"{env_id.rpartition('/')[2]}.md"


def _rules_page(rules: Ruleset) -> str:
    return "../generalisation.md" if rules.family else f"../rules/{rules.game.name}.md"


def _index(environments: dict[str, Ruleset]) -> Iterator[str]:
    yield "# Environment ids"
    yield _table(
        ("Id", "Rules", "Keys", "Preset", "Actions", "Features", "Step limit"),
        (
            (
                f"[`{env_id}`]({_file_name(env_id)})",
                f"[{rules.game.name}]({_rules_page(rules)})",
                f"[keys](../keys/{rules.game.name}.md)",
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
    yield _table(("Numbers", "Names"), _action_rows(rules))
    yield f"## Observation\n\nA float32 `Box` of {len(rules.feature_names)} features, from 0 up."
    yield _table(("Columns", "Features", "Divided by", "At most"), _feature_rows(rules))
    yield "## Counters and reward\n\nEach is in `info`. The return adds up what each has paid."
    pay = dict(zip(rules.counter_names, rules.reward_weights, strict=True))
    rows = [(f"`{name}`", f"{paid:g}") for name, paid in pay.items() if paid]
    rows.append((_quoted(name for name, paid in pay.items() if not paid), "0"))
    yield _table(("Counter", "Each pays"), rows)
    yield "## Scripted players"
    scripts = rules.game.scripts.items()
    yield _table(
        ("`--agent`", "How it plays"),
        ((f"`{name}`", ScriptedAgent(rules, script).summary) for name, script in scripts),
    )


def _action_rows(rules: Ruleset) -> Iterator[tuple[str, str]]:
    """Neighbours such as `enter hall` and `enter crypt` share a row."""
    first = 0
    for _, group in itertools.groupby(rules.action_names, key=lambda name: name.split()[0]):
        names = list(group)
        yield _span(first, len(names)), _quoted(names)
        first += len(names)


def _feature_rows(rules: Ruleset) -> Iterator[tuple[str, ...]]:
    """Neighbours such as `in: hall` and `in: crypt` share a row."""
    first = 0
    for (kind, scale, most), group in itertools.groupby(
        rules.features, key=lambda it: (it.name.partition(": ")[0], it.scale, it.most)
    ):
        names = [feature.name for feature in group]
        shown = f"`{names[0]}`"
        if len(names) > 1:
            shown = f"`{kind}: NAME` for " + ", ".join(name.partition(": ")[2] for name in names)
        bound = 1 if most is None else most / scale
        yield _span(first, len(names)), shown, f"{scale:g}", f"{bound:g}"
        first += len(names)


def _span(first: int, count: int) -> str:
    return f"{first} to {first + count - 1}" if count > 1 else str(first)


def _quoted(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _keys(entry: Entry) -> Iterator[str]:
    yield f"# Keys of `game: {entry.name}`"
    yield (
        f"`{ANY_NAME}` stands for a name that you choose. A section that is given in part keeps "
        "its other defaults.\n[Rules files](../rules-files.md) has the spellings that are accepted."
    )
    bases = {name: _key_rows(GAMES[name]) for name in _BASE_GAMES if entry.name not in _BASE_GAMES}
    rows = []
    for top, own in _key_rows(entry).items():
        (path, default, meaning), *below = own
        alike = [name for name, theirs in bases.items() if theirs[top][1:] == below]
        if below and alike:
            rows.append((path, default, f"{meaning}; its keys are [{alike[0]}'s]({alike[0]}.md)"))
        else:
            rows += own
    yield _table(("Key", "Default", "Meaning"), rows)


def _key_rows(entry: Entry) -> dict[str, list[tuple[str, str, str]]]:
    """The rows under each key of the top level. A section that recurs is spelled out once."""
    rows, first_paths = defaultdict(list), {}
    for key in keys_of(entry.game.spec):
        above = key.path[:-1]
        if first_paths.setdefault(key.section, above) == above:
            default = "required" if key.field.is_required() else f"`{key.default}`"
            row = (
                f"`{'.'.join(key.path)}`",
                "" if key.is_section else default,
                key.field.description,
            )
            rows[key.path[0]].append(row)
        elif key.path[-1] == next(iter(key.section.model_fields)):
            like = f"as in `{'.'.join(first_paths[key.section])}`"
            rows[key.path[0]].append((f"`{'.'.join(above)}.*`", "", like))
    return rows


def _api() -> Iterator[str]:
    yield "# The public API"
    yield "[The tutorial](../adding-a-game.md) shows the first of these modules in use."
    for name, what in _PUBLIC.items():
        module = importlib.import_module(name)
        yield f"## `{name}`\n\n{what}"
        members = {it: getattr(module, it) for it in module.__all__}
        defined = {
            k: it for k, it in members.items() if inspect.isclass(it) or inspect.isfunction(it)
        }
        yield _table(("Name", "What it is"), (_entry(*it) for it in defined.items()))
        if rest := [it for it in members if it not in defined]:
            yield f"Constants and types: {_quoted(rest)}."
    yield "## The fields of `Game`"
    yield f"```text\n{_fields_of(Game)}\n```"


def _entry(name: str, member: Any) -> tuple[str, str]:
    text = " ".join((vars(member).get("__doc__", member.__doc__) or "").split())
    is_called = inspect.isfunction(member) or is_dataclass(member) or hasattr(member, "_fields")
    parameters = f"({', '.join(inspect.signature(member).parameters)})" if is_called else ""
    own = "" if text.startswith(f"{name}(") else text
    return f"`{name}{'' if member is Game else parameters}`", own.replace("|", "\\|")


def _fields_of(kind: type) -> str:
    body = inspect.getsource(kind).split('"""')[2].partition("    def ")[0]
    return textwrap.dedent(body).strip()


def _commands() -> Iterator[str]:
    yield "# Commands"
    yield "Each takes `--help`. An error that you can mend is one line, with exit status 2."
    yield from _subcommands("udom", typer.main.get_command(app))


def _subcommands(prefix: str, group: Any) -> Iterator[str]:
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from _subcommands(f"{prefix} {name}", command)
            continue
        yield f"## `{prefix} {name}`\n\n{inspect.cleandoc(command.help)}"
        yield _table(("Argument", "Default", "Meaning"), map(_argument, command.params))


def _argument(parameter: Any) -> tuple[str, ...]:
    flags = [it for it in (*parameter.opts, *parameter.secondary_opts) if it.startswith("-")]
    value = (
        "" if getattr(parameter, "is_flag", False) else parameter.metavar or parameter.name.upper()
    )
    is_shown = parameter.default is not None and not isinstance(parameter.default, bool)
    default = "required" if parameter.required else f"`{parameter.default}`" * is_shown
    usage = " ".join(filter(None, [" / ".join(flags), value]))
    return tuple(it.replace("|", "\\|") for it in (f"`{usage}`", default, parameter.help or ""))


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


if __name__ == "__main__":
    for file_name, text in pages().items():
        (FOLDER / file_name).parent.mkdir(exist_ok=True)
        (FOLDER / file_name).write_text(text, encoding="utf-8")
