"""Reading a campaign's state from Python."""

from udom_env.games.meltingmoor.delve.kit import PC
from udom_env.games.meltingmoor.frontier.grounds import Underworld
from udom_env.games.meltingmoor.frontier.schema import FrontierSpec
from udom_env.games.meltingmoor.frontier.state import RAIDED, State


def members(spec: FrontierSpec, state: State) -> dict[str, PC | None]:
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


def world_of(spec: FrontierSpec, state: State) -> Underworld:
    made = members(spec, state)
    return spec.world.played_by([made[pc.name] or pc for pc in spec.world.pcs])


def standings(spec: FrontierSpec, state: State) -> dict[str, int]:
    factions = zip(spec.factions.items(), state.favour, strict=False)
    return {name: int(favour) - faction.standing.limit for (name, faction), favour in factions}


def opponent(spec: FrontierSpec, state: State) -> str:
    if state.phase == RAIDED:
        return list(spec.factions)[int(state.raider)]
    return list(spec.enemies)[int(state.victories)]
