"""The numbers and names of a campaign's actions."""

from itertools import accumulate

from udom_env.games.caves.schema import CavesSpec
from udom_env.games.caves.state import FIRST_USE
from udom_env.games.crossing.surface import ACTIONS as JOURNEY_ACTIONS
from udom_env.games.duel.fight.records import PLAIN_ACTIONS

CHECKS = ("talk", "sneak", "run past", "endure")
FIXED = (*CHECKS, "fight", "withdraw", "rest", "sell gel", *JOURNEY_ACTIONS, *PLAIN_ACTIONS)


class Actions:
    """After the fixed ones, each verb has a run of actions, one for each of its objects."""

    def __init__(self, spec: CavesSpec) -> None:
        stock, atlas = spec.stock, spec.atlas
        self.objects = {
            "use": stock.abilities,
            "learn": stock.abilities,
            "train": stock.skills,
            "buy": stock.wares,
            "go to": atlas.caves,
            "enter": list(atlas.rooms),
            "play": list(stock.builds),
        }
        starts = accumulate(map(len, self.objects.values()), initial=FIRST_USE)
        self.first = dict(zip(self.objects, starts, strict=False))
        self.parts = [(name, "") for name in FIXED]
        self.parts += [(verb, it) for verb, its in self.objects.items() for it in its]
        self.names = tuple(" ".join(part).strip() for part in self.parts)

    def of(self, verb: str) -> list[int]:
        return [number for number, part in enumerate(self.parts) if part[0] == verb]
