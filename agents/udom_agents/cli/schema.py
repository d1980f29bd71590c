"""`udom schema`."""

from udom_agents.cli.options import GameArgument
from udom_agents.cli.terminal import print_json
from udom_env.core.registry import find_game


def schema(game: GameArgument) -> None:
    """Print the JSON Schema of a game's files, for an editor's completion and checks."""
    from udom_env.files.json_schema import json_schema

    found = find_game(game, game)
    heading = {"title": f"{found.name} rules", "description": found.game.about}
    print_json(json_schema(found.game.spec, found.folder / "starter.yaml") | heading)
