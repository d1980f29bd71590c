"""The shipped games. They use only `udom_env.api`, as a game in any other package would."""

from udom_env.api import register_game

DEFAULT_PRESET = "thawing-keep"
DEFAULT_FAMILY = "delve-random:uncharted"

HARD_TIER = {
    "LongStair": "long-stair",
    "ThinIce": "thin-ice",
    "ThreeSeals": "three-seals",
    "SevenCharms": "seven-charms",
}
# Each game's package, and its Gymnasium ids with their presets.
_SHIPPED = {
    "caves": ("udom.caves", {"Caves": "hollow-hills"}),
    "crossing": ("udom.crossing", {"Crossing": "fen-road"}),
    "delve": (
        "meltingmoor.delve",
        {"Delve": "thawing-keep", "DelveSmall": "icehouse", "Fight": "one-fight", **HARD_TIER},
    ),
    "delve-random": ("meltingmoor.generated", {"DelveRandom": "uncharted"}),
    "duel": ("udom.duel", {"Duel": "warlord"}),
    "frontier": ("meltingmoor.frontier", {"Frontier": "bitter-isles"}),
}


def register_shipped_games() -> None:
    for name, (package, presets) in _SHIPPED.items():
        ids = {f"udom/{title}-v0": preset for title, preset in presets.items()}
        register_game(f"{__name__}.{package}:GAME", name=name, environments=ids)
