"""The shipped catalogue, and the part of it that is in play."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import combinations, product
from pathlib import Path
from typing import NamedTuple, TypeVar

from udom_env.files.document import KeyPath, read_document
from udom_env.files.fields import FaultAt, Names, Section, validate
from udom_env.files.names import fold
from udom_env.games.delve.limits import MAX_TRAITS
from udom_env.games.delve.mutants.effects import Item, Trick
from udom_env.games.delve.mutants.personality import Traits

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
    for key, tricks in (("mutations", catalogue.mutations), ("items", catalogue.items)):
        for name, trick in tricks.items():
            if not (trick.in_fights or trick.bypass or trick.between_rooms):
                effects = ", ".join(it for it in Trick.model_fields if it != "cost")
                raise FaultAt((key, name), f"does nothing; give it some of {effects}")
    for name in _shared(catalogue.mutations, catalogue.items):
        key = "items" if _shared([name], own_items) else "mutations"
        raise FaultAt((key, name), "is the name of both a mutation and an item")


def _check_traits(traits: Traits, own: Traits) -> None:
    for name in _shared(traits.negative, traits.positive):
        key = "positive" if _shared([name], own.positive) else "negative"
        raise FaultAt(("traits", key, name), "is the name of both a negative and a positive trait")
    for key in ("negative", "positive"):
        if (count := len(getattr(traits, key))) > MAX_TRAITS:
            cause = f"with the shipped ones there are {count}; the limit is {MAX_TRAITS}"
            raise FaultAt(("traits", key), cause)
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
