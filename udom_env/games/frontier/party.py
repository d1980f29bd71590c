"""Who is who in a state: the party that has been made, and those that it deals with."""

from typing import Any

from udom_env.games.delve.mutants.kit import PC
from udom_env.games.frontier.grounds import Underworld
from udom_env.games.frontier.schema import FrontierSpec
from udom_env.games.frontier.state import RAIDED


def members(spec: FrontierSpec, state: Any) -> dict[str, PC | None]:
    """By name. A dead one is None."""
    traits, mutations = [None, *spec.traits.all], [None, *spec.offered("mutations")]
    return {
        pc.name: pc._replace(
            negative=traits[member["negative"]],
            positive=traits[member["positive"]],
            mutation=mutations[member["mutation"]],
        )
        if member["alive"]
        else None
        for pc, member in zip(spec.world.pcs, state.delve.scene.party["members"], strict=False)
    }


def world_of(spec: FrontierSpec, state: Any) -> Underworld:
    made = members(spec, state)
    return spec.world.played_by([made[pc.name] or pc for pc in spec.world.pcs])


def standings(spec: FrontierSpec, state: Any) -> dict[str, int]:
    factions = zip(spec.factions.items(), state.favour, strict=False)
    return {name: int(favour) - faction.standing.limit for (name, faction), favour in factions}


def opponent(spec: FrontierSpec, state: Any) -> str:
    if state.phase == RAIDED:
        return list(spec.factions)[int(state.raider)]
    return list(spec.enemies)[int(state.victories)]
