"""Meltingmoor's preview holds that no choice of party creation matters more than the mutation."""

from udom_env.engine.design import Choice, Ranking
from udom_env.games.delve.mutants.kit import PC
from udom_env.games.delve.parts import APPROACHES
from udom_env.games.delve.schema import DelveSpec

_NO_MUTATIONS: dict[str, list[str]] = {"party.mutations": []}


def rankings(spec: DelveSpec) -> list[Ranking]:
    if not (spec.party.mutations or spec.party.members):
        return []
    # Nameless PCs are alike, so one of them stands for the rest.
    pcs = spec.pcs[: len(spec.party.members) + 1]
    traits = [_traits(spec, pc, kind) for pc in pcs for kind in ("negative", "positive")]
    ranking = Ranking(
        "party_creation",
        "Is the starting mutation the choice that matters most?",
        "Each option is tried on one PC, in a party that has no other mutation and keeps its other "
        "traits. It adds the best return with it, less the best return with none in its place.",
        [_mutations(spec), *traits],
    )
    return [ranking]


def _mutations(spec: DelveSpec) -> Choice:
    """The first PC has it, whom a rout takes last unless it takes one by lot."""
    return Choice(
        "the mutation",
        _NO_MUTATIONS,
        {name: {"party.mutations": [name]} for name in spec.mutations},
        {name: trick.words for name, trick in spec.mutations.items()},
    )


def _traits(spec: DelveSpec, pc: PC, kind: str) -> Choice:
    key, traits = f"party.members.{pc.name}.{kind}", getattr(spec.kit.traits, kind)
    notes = {}
    for name, trait in traits.items():
        alone = pc._replace(negative=name, positive=None)
        pairs = spec.kit.clashing([alone, *(other for other in spec.pcs if other != pc)])
        rivals = dict.fromkeys(other.name for one, other in pairs if one == alone)
        shifts = [f"{it.title()} {by:+}" for it in APPROACHES if (by := getattr(trait, it))]
        notes[name] = ", ".join([*shifts, *(f"clashes with {rival}" for rival in rivals)])
    options = {name: _NO_MUTATIONS | {key: name} for name in traits}
    return Choice(f"{pc.name}'s {kind} trait", _NO_MUTATIONS | {key: None}, options, notes)
