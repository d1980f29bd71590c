"""The observation: Delve's, and then the campaign."""

from collections.abc import Callable

from udom_env.api import Each, Features, Group, MultiHot, OneHot, Scalar, rule, shown
from udom_env.games.meltingmoor.delve.features import FEATURES as DELVE_FEATURES
from udom_env.games.meltingmoor.delve.state import FACING, Member
from udom_env.games.meltingmoor.frontier.schema import FrontierSpec
from udom_env.games.meltingmoor.frontier.state import (
    DELVING,
    ENDED,
    PHASES,
    PLANNING,
    RAIDED,
    Params,
    State,
)


def _of_a_pc(field: str, value: Callable[[Member], int], most: str) -> Scalar:
    def scale(spec: FrontierSpec, name: str) -> int:
        return len(spec.traits.all if most == "traits" else spec.offered("mutations"))

    return Scalar(
        f"{field}: {{}}",
        lambda params, state, pc: value(state.delve.scene.party.members[pc]),
        scale,
    )


@rule
def _is_being_made(params: Params, state: State, pc: int) -> bool:
    return (state.phase > PLANNING) & (state.phase != ENDED) & (state.pc == pc)


_OF_A_FACTION = (
    Scalar(
        "clock: {}",
        lambda params, state, number: state.clocks[number],
        lambda spec, name: spec.factions[name].clock.size,
    ),
    Scalar(
        "favour: {}",
        lambda params, state, number: state.favour[number],
        lambda spec, name: 2 * spec.factions[name].standing.limit,
    ),
    Scalar("raiding: {}", lambda params, it, number: (it.phase == RAIDED) & (it.raider == number)),
)
_OF_A_PC = (
    Scalar("making: {}", _is_being_made),
    _of_a_pc("negative", lambda member: member.negative, "traits"),
    _of_a_pc("positive", lambda member: member.positive, "traits"),
    _of_a_pc("mutation", lambda member: member.mutation, "mutations"),
)

FEATURES = Features(
    Group(
        DELVE_FEATURES.parts,
        spec="world",
        params=lambda params, state: params.dungeons[0],
        state="delve",
    ),
    OneHot("phase: {}", PHASES, "phase"),
    Scalar("seasons left", lambda params, state: params.seasons - state.season, "seasons"),
    *(shown(State, field) for field in ("pouches", "enterprises", "castles")),
    Scalar("army", lambda params, state: state.army + state.battle.scene.morale, "most_in_battle"),
    Scalar("enemy power", "battle.scene.power", "field.highest_power"),
    Scalar("enemy toughness", "battle.scene.toughness", "toughest_host"),
    Scalar("facing enemy", lambda params, state: state.battle.scene.stage == FACING),
    shown(State, "recruiting"),
    OneHot("delving: {}", "dungeons", "dungeon", lambda params, state: state.phase == DELVING),
    MultiHot("beaten: {}", "enemies", lambda params, it: (1 << it.victories) - 1, in_one_word=True),
    Each("factions", _OF_A_FACTION),
    Each(lambda spec: (pc.name for pc in spec.world.pcs), _OF_A_PC),
)
