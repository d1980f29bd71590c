"""`udom list`."""

from pathlib import Path
from typing import Any

from udom_agents.cli.options import JsonOption
from udom_agents.cli.terminal import print_json, print_pairs
from udom_agents.plugins import AGENTS, LEARNERS, plugins
from udom_env.core.registry import GAMES, Entry
from udom_env.errors import GameError

_OTHER_AGENTS = {
    "DIR": "the best checkpoint of a training run",
    "model.zip": "a model that Stable-Baselines3 or sb3-contrib saved",
    "file.py:Class": "your own agent; package.module:Class names one too",
    "file.py:function": "a language model, as a function from a prompt to a reply",
}


def list_(as_json: JsonOption = False) -> None:
    """Show the games, their presets and environment ids, the planted exploits and the agents."""
    from udom_agents.players.loading import GENERAL_AGENTS
    from udom_agents.training.algorithms import ALGORITHMS

    agents = GENERAL_AGENTS | {name: it.summary for name, it in plugins(AGENTS).items()}
    learners = {name: it.summary for name, it in (ALGORITHMS | plugins(LEARNERS)).items()}
    games = {name: _described(game) for name, game in GAMES.items()}
    if as_json:
        print_json({"format": 1, "games": games, "agents": agents, "learners": learners})
        return
    for name, game in games.items():
        print_pairs([(name, game["about"])], indent=0)
        for heading in ("presets", "environments", "agents"):
            if game[heading]:
                print(f"  {heading}")
                print_pairs(game[heading].items(), indent=4)
        print()
    print("Planted exploits: small presets, each with a twin called NAME-mended")
    print_pairs(_planted(games), indent=4)
    print()
    print("Agents for every game")
    print_pairs((agents | _OTHER_AGENTS).items(), indent=4)
    print()
    print("Learners, for udom train --algo")
    print_pairs(learners.items(), indent=4)


def _described(entry: Entry) -> dict[str, Any]:
    """A game that does not load has the cause in place of its description."""
    try:
        about, scripts = entry.game.about, entry.game.scripts
    except GameError as error:
        about, scripts = f"error: {error}", {}
    return {
        "about": about,
        "presets": {name: _first_comment(path) for name, path in entry.presets.items()},
        "exploits": {name: _first_comment(path) for name, path in entry.exploits.items()},
        "environments": dict(entry.environments),
        "agents": {
            f"{name}:N" if script.settings else name: script.summary.format("N")
            for name, script in scripts.items()
        },
    }


def _planted(games: dict[str, Any]) -> list[tuple[str, str]]:
    return [
        (name, f"{about.removeprefix(f'Planted: {name}. ')} ({game})")
        for game, described in games.items()
        for name, about in described["exploits"].items()
        if not name.endswith("-mended")
    ]


def _first_comment(preset: Path | None) -> str:
    if preset is None:
        return "Every key at its default."
    first = preset.read_text("utf-8").partition("\n")[0]
    return first.lstrip("# ") if first.startswith("#") else ""
