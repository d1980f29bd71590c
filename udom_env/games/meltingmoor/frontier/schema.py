"""The Frontier rules file. What it shares with Delve has Delve's keys and meaning."""

from functools import cached_property
from itertools import accumulate, pairwise
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from udom_env.api import (
    AnyCase,
    AsSet,
    ByName,
    FaultAt,
    KeyPath,
    Names,
    OneOrMore,
    Spec,
    StepLimit,
    Whole,
    option,
)
from udom_env.games.meltingmoor.delve.house.schema import HouseRules
from udom_env.games.meltingmoor.delve.kit import Item, Traits, Trick, with_shipped
from udom_env.games.meltingmoor.delve.parts import Monster
from udom_env.games.meltingmoor.delve.schema import DelveSpec
from udom_env.games.meltingmoor.delve.sections import (
    WISH_HINTS,
    Advancement,
    Check,
    Faces,
    Maneuver,
    Party,
    Retreat,
    Rout,
)
from udom_env.games.meltingmoor.frontier.grounds import Underworld, battlefield, underworld
from udom_env.games.meltingmoor.frontier.parts import (
    MAX_DUNGEONS,
    MAX_ENEMIES,
    MAX_FACTIONS,
    MAX_SEASONS,
    Castle,
    Creation,
    Dungeon,
    Enemy,
    Enterprise,
    Faction,
    Host,
    Recruit,
    Reward,
    Tactic,
    War,
)
from udom_env.games.meltingmoor.limits import MAX_MONSTERS, MAX_MORALE, MAX_TOUGHNESS, MILTON_DIE

Choice = Literal["negative", "positive", "mutations"]
_KINDS: dict[Choice, str] = {
    "negative": "negative trait",
    "positive": "positive trait",
    "mutations": "mutation",
}


class FrontierSpec(Spec):
    hints = WISH_HINTS

    seasons: Annotated[Whole, Field(ge=1, le=MAX_SEASONS)] = option(
        12, "in each, the party does one thing"
    )
    party: Party = option(Party, "the player's characters, who share one Morale")
    creation: Creation = option(
        Creation, "what a new PC can have; leave a list out to offer all that the rules know"
    )
    recruit: Recruit = option(Recruit, "replacing a dead PC, which takes no season")
    enterprise: Enterprise = option(Enterprise, "takes a season to establish")
    castle: Castle = option(Castle, "takes a season to repair")
    war: War = option(War, "battles, which are played as fights")
    enemies: Annotated[dict[str, Enemy], Field(max_length=MAX_ENEMIES), ByName] = option(
        dict, "whom the army can fight, by name and in order"
    )
    factions: Annotated[dict[str, Faction], Field(max_length=MAX_FACTIONS), ByName] = option(
        dict, "the factions, by name"
    )
    dungeons: Annotated[
        dict[str, Dungeon], Field(min_length=1, max_length=MAX_DUNGEONS), ByName
    ] = option(..., "the dungeons, by name; their rooms are Delve's, but for `goal`")
    restock: bool = option(False, "a dungeon's monsters and treasure are back for each delve")
    monsters: Annotated[dict[str, Monster], Field(max_length=MAX_MONSTERS), ByName] = option(
        dict, "the monsters, by name, as in a Delve file"
    )
    milton_die: Faces = option(list(MILTON_DIE), "what each face of a Milton Die counts")
    check: Check = option(Check, "2d6, plus the party's approach, plus the opponent's modifier")
    retreat: Retreat = option(Retreat, "running from a fight or an obstacle")
    maneuver: Maneuver = option(Maneuver, "a check that changes a foe's Power")
    advancement: Advancement = option(Advancement, "how full Morale changes")
    rout: Rout = option(Rout, "when Morale runs out, a PC dies")
    mutations: Annotated[dict[str, Trick], ByName] = option(
        dict, "new mutations, or changes to the shipped ones"
    )
    items: Annotated[dict[str, Item], ByName] = option(
        dict, "new magic items, or changes to the shipped ones"
    )
    traits: Traits = option(Traits, "new traits and clashes, or changes to the shipped ones")
    reward: Reward = option(Reward, "the score: what each thing is worth at the end")
    forbid: Annotated[list[Annotated[Tactic, AnyCase]], OneOrMore, AsSet] = option(
        list, "plans to rule out: delve, enterprise, castle, war, deal, recruit"
    )
    house_rules: HouseRules = option(HouseRules, "as in Delve; they hold in the dungeons")
    max_steps: StepLimit = 2_000

    @property
    def toughest_host(self) -> int:
        raids = (faction.toughest_raid for faction in self.factions.values())
        return max([self.field.highest_toughness, *raids])

    @cached_property
    def world(self) -> Underworld:
        return underworld(self)

    @cached_property
    def field(self) -> DelveSpec:
        return battlefield(self)

    @cached_property
    def spans(self) -> list[range]:
        """Each dungeon's rooms, as the world numbers them."""
        sizes = [len(dungeon.rooms) for dungeon in self.dungeons.values()]
        return [range(*ends) for ends in pairwise(accumulate(sizes, initial=0))]

    @property
    def hosts(self) -> list[Host]:
        """The enemies, and then the raiders."""
        return [*self.enemies.values(), *(it.raid for it in self.factions.values() if it.raid)]

    @property
    def most_army(self) -> int:
        troops = sum(it.troops * it.standing.limit for it in self.factions.values())
        morale = self.castle.limit * self.castle.army + len(self.enemies) * self.war.feat + troops
        return morale if self.castle.limit else 0

    @property
    def most_in_battle(self) -> int:
        """Against a raid, the party stands with its army."""
        is_raided = any(it.raid for it in self.factions.values())
        return self.most_army + (self.party.morale + self.advancement.max_gain) * is_raided

    def offered(self, kind: Choice) -> list[str]:
        listed: list[str] | None = getattr(self.creation, kind)
        return self._known(kind) if listed is None else listed

    def _known(self, kind: Choice) -> list[str]:
        return list(self.mutations if kind == "mutations" else getattr(self.traits, kind))

    @model_validator(mode="after")
    def _check(self) -> Self:
        self._check_creation()
        _ = self.world
        self._check_factions()
        if self.most_in_battle > MAX_MORALE:
            cause = f"with all that adds to it, one side could have {self.most_in_battle:,} Morale"
            raise FaultAt(self._most_morale_from(), f"{cause}; the limit is {MAX_MORALE:,}")
        _ = self.field
        return self

    def _most_morale_from(self) -> KeyPath:
        """The key that adds most to one side of a battle."""
        shares: dict[KeyPath, int] = {
            ("castle", "army"): self.castle.limit * self.castle.army,
            ("war", "feat"): len(self.enemies) * self.war.feat,
        }
        for name, faction in self.factions.items():
            shares["factions", name, "troops"] = faction.troops * faction.standing.limit
        if self.most_in_battle > self.most_army:
            shares["party", "morale"] = self.party.morale
            shares["advancement", "max_gain"] = self.advancement.max_gain
        return max(shares, key=shares.__getitem__)

    def _check_creation(self) -> None:
        catalogue = with_shipped(self.mutations, self.items, self.traits)
        self.mutations, self.items = catalogue.mutations, catalogue.items
        self.traits = catalogue.traits
        for part, kind in _KINDS.items():
            names, listed = Names(kind, self._known(part)), getattr(self.creation, part) or []
            listed[:] = dict.fromkeys(names.resolve(it, ("creation", part)) for it in listed)
        chosen = "is chosen in play; creation.{} lists the choices"
        if self.party.mutations:
            raise FaultAt(("party", "mutations"), chosen.format("mutations"))
        for name, member in self.party.members.items():
            for part in ("negative", "positive"):
                if getattr(member, part):
                    raise FaultAt(("party", "members", name, part), chosen.format(part))

    def _check_factions(self) -> None:
        for name, faction in self.factions.items():
            if abs(faction.standing.start) > (limit := faction.standing.limit):
                cause = f"must be from {-limit} to {limit}, as standing.limit is {limit}"
                raise FaultAt(("factions", name, "standing", "start"), cause)
            if faction.toughest_raid > MAX_TOUGHNESS:
                cause = f"with anger it could reach {faction.toughest_raid:,}"
                path = ("factions", name, "raid", "toughness")
                raise FaultAt(path, f"{cause}; the limit is {MAX_TOUGHNESS}")
