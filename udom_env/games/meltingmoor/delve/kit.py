"""Mutations, items, effects and traits: as a file gives them, and the part that is in play."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import combinations, product
from pathlib import Path
from typing import Annotated, NamedTuple, TypeVar

from pydantic import Field

from udom_env.api import (
    ByName,
    Chance,
    Count,
    Described,
    FaultAt,
    KeyPath,
    Name,
    Names,
    Section,
    Whole,
    fold,
    option,
    read_document,
    validate,
)
from udom_env.games.meltingmoor.limits import (
    MAX_CHARGES,
    MAX_MORALE,
    MAX_POWER,
    MAX_ROOMS,
    MAX_SCORE,
    MAX_SHIFT,
    MAX_TOUGHNESS,
    MAX_TRAITS,
)

Morale = Annotated[Whole, Field(ge=0, le=MAX_MORALE)]
Power = Annotated[Whole, Field(ge=0, le=MAX_POWER)]


class Effects(Section):
    @property
    def words(self) -> str:
        """Such as "slip, cost 1"."""
        effects = ((key, it) for key, it in self if it and key not in Described.model_fields)
        return ", ".join(key if it is True else f"{key} {it}" for key, it in effects)


class Trick(Effects):
    hints = {
        "damage": "wound",
        "heal": "restore",
        "effect": "say what it does with keys such as weaken: 2; keep the words as its description",
    }

    slip: bool = option(False, "get past a monster")
    wound: Annotated[Whole, Field(ge=0, le=MAX_TOUGHNESS)] = option(
        0, "Toughness taken from a monster"
    )
    weaken: Power = option(0, "Power taken from a monster")
    blunt: Power = option(0, "Milton Dice taken from a monster's next blow")
    bypass: bool = option(False, "get past an obstacle with no check")
    tunnel: Annotated[Whole, Field(ge=0, le=MAX_ROOMS)] = option(
        0, "enter a room that is not open, up to so many doors away"
    )
    reveal: bool = option(False, "find every secret door that the party is at")
    restore: Morale = option(0, "Morale regained between rooms")
    cost: Morale = option(0, "Morale paid for each use")

    @property
    def in_fights(self) -> bool:
        return bool(self.slip or self.wound or self.weaken or self.blunt)

    @property
    def between_rooms(self) -> bool:
        return bool(self.tunnel or self.reveal or self.restore)

    @property
    def has_a_use(self) -> bool:
        return self.in_fights or self.bypass or self.between_rooms


class Item(Trick, Described):
    hints = {"use": "charges", "worth": "value", "gold": "value", "pouches": "value"}

    value: Count = option(0, "pouches that the party gains on finding it")
    charges: Annotated[Whole, Field(ge=1, le=MAX_CHARGES)] = option(1, "how often it can be used")


class MonsterEffects(Effects):
    regenerate: Chance = option(Fraction(0), "the chance that it regains 1 Toughness as it strikes")
    drain: Morale = option(0, "how much of each blow comes off full Morale too")


class RoomEffects(Effects):
    hints = {"heal": "restore"}

    drain: Morale = option(0, "full Morale lost on exploring the room")
    restore: Morale = option(0, "Morale regained on exploring the room")
    refresh: bool = option(False, "exploring it makes mutations ready again")


Score = Annotated[
    Annotated[Whole, Field(ge=-MAX_SCORE, le=MAX_SCORE)] | None,
    Field(description="the PC's own score, in place of the party's"),
]
Shift = Annotated[Whole, Field(ge=-MAX_SHIFT, le=MAX_SHIFT, description="added to the PC's score")]


class Member(Section):
    force: Score = None
    focus: Score = None
    flow: Score = None
    negative: Name | None = option(None, "the trait that the player chose")
    positive: Name | None = option(None, "the trait that another player gave")


class Trait(Section):
    force: Shift = 0
    focus: Shift = 0
    flow: Shift = 0


TraitsByName = Annotated[dict[str, Trait], Field(max_length=MAX_TRAITS), ByName]


class Traits(Section):
    negative: TraitsByName = option(dict, "traits to choose from")
    positive: TraitsByName = option(dict, "traits to be given")
    clashes: Annotated[list[list[Name]], Field(max_length=MAX_TRAITS**2)] = option(
        list, "pairs of traits, in place of the shipped pairs"
    )
    clash_cost: Morale = option(1, "full Morale lost for each clash")

    @property
    def all(self) -> dict[str, Trait]:
        return self.negative | self.positive

    def number(self, name: str | None) -> int:
        """As compiled code knows a trait; 0 is none."""
        return 0 if name is None else 1 + list(self.all).index(name)


S = TypeVar("S", bound=Section)
Scores = tuple[int, ...]  # one for each approach


class PC(NamedTuple):
    name: str
    scores: Scores  # before traits
    negative: str | None
    positive: str | None
    mutation: str | None

    @property
    def traits(self) -> list[str]:
        return [name for name in (self.negative, self.positive) if name]


@dataclass(frozen=True)
class Kit:
    """What a game's actions and records number: mutations and then items, and traits."""

    mutations: Mapping[str, Trick]
    items: Mapping[str, Item]
    most_uses: Mapping[str, int]  # that the party can hold of each trick
    traits: Traits

    @property
    def tricks(self) -> dict[str, Trick]:
        return {**self.mutations, **self.items}

    def can(self, effect: str) -> bool:
        return any(getattr(trick, effect) for trick in self.tricks.values())

    def greatest(self, effect: str) -> int:
        return max((getattr(trick, effect) for trick in self.tricks.values()), default=0)

    def charges_of(self, items: Sequence[str]) -> list[int]:
        """By trick, what these items come with."""
        charges = {name: items.count(name) * item.charges for name, item in self.items.items()}
        return [min(charges.get(name, 0), self.most_uses[name]) for name in self.tricks]

    def best_scores(self, pcs: Iterable[PC]) -> Scores:
        """In each approach the best PC rolls."""
        traits = self.traits.all
        shifts = {name: (it.force, it.focus, it.flow) for name, it in traits.items()}
        each = [map(sum, zip(pc.scores, *map(shifts.get, pc.traits), strict=True)) for pc in pcs]
        return tuple(map(max, zip(*each, strict=True)))

    def clashing(self, pcs: Iterable[PC]) -> list[tuple[PC, PC]]:
        """Two PCs are listed once for each pair of their traits that clashes."""
        listed = [set(pair) for pair in self.traits.clashes]
        return [
            (one, other)
            for one, other in combinations(pcs, 2)
            for pair in product(one.traits, other.traits)
            if set(pair) in listed
        ]

    def friction(self, pcs: Iterable[PC]) -> int:
        return self.traits.clash_cost * len(self.clashing(pcs))


class Catalogue(Section):
    mutations: dict[str, Trick]
    items: dict[str, Item]
    traits: Traits


def with_shipped(
    mutations: Mapping[str, Trick], items: Mapping[str, Item], own: Traits
) -> Catalogue:
    """A file's own entries add to the shipped ones, and change them key by key."""
    base = _shipped()
    traits = _changed(base.traits, own)
    traits.negative = _laid_over(base.traits.negative, own.negative)
    traits.positive = _laid_over(base.traits.positive, own.positive)
    catalogue = Catalogue.model_construct(
        mutations=_laid_over(base.mutations, mutations),
        items=_laid_over(base.items, items),
        traits=traits,
    )
    _check_tricks(catalogue, items)
    _check_traits(traits, own)
    return catalogue


@cache
def _shipped() -> Catalogue:
    return validate(Catalogue, read_document(Path(__file__).with_name("catalogue.yaml")))


def _changed(base: S, own: S) -> S:
    return base.model_copy(update={key: getattr(own, key) for key in own.model_fields_set})


def _laid_over(base: Mapping[str, S], own: Mapping[str, S]) -> dict[str, S]:
    entries, spellings = dict(base), {fold(name): name for name in base}
    for given, entry in own.items():
        name = spellings.get(fold(given), given)
        entries[name] = _changed(base[name], entry) if name in base else entry
    return entries


def _check_tricks(catalogue: Catalogue, own_items: Mapping[str, Item]) -> None:
    for part, tricks in (("mutations", catalogue.mutations), ("items", catalogue.items)):
        for name, trick in tricks.items():
            if not (trick.has_a_use or (isinstance(trick, Item) and trick.value)):
                effects = ", ".join(it for it in Trick.model_fields if it != "cost")
                raise FaultAt((part, name), f"does nothing; give it some of {effects}")
    for name in _shared(catalogue.mutations, catalogue.items):
        part = "items" if _shared([name], own_items) else "mutations"
        raise FaultAt((part, name), "is the name of both a mutation and an item")


def _check_traits(traits: Traits, own: Traits) -> None:
    for name in _shared(traits.negative, traits.positive):
        part = "positive" if _shared([name], own.positive) else "negative"
        raise FaultAt(("traits", part, name), "is the name of both a negative and a positive trait")
    for part in ("negative", "positive"):
        if (count := len(getattr(traits, part))) > MAX_TRAITS:
            cause = f"with the shipped ones there are {count}; the limit is {MAX_TRAITS}"
            raise FaultAt(("traits", part), cause)
    names, pairs = Names("trait", traits.all), []
    for index, pair in enumerate(traits.clashes):
        path: KeyPath = ("traits", "clashes", index)
        if len(pair) != 2:
            raise FaultAt(path, "a clash is a pair of traits, such as [rash, patient]")
        pairs.append([names.resolve(name, path) for name in pair])
    traits.clashes = pairs


def _shared(names: Iterable[str], others: Iterable[str]) -> list[str]:
    taken = set(map(fold, others))
    return [name for name in names if fold(name) in taken]
