"""The observation: Delve's, and then the campaign. `tables` names them in the same order."""

from udom_env.engine.bits import spread_word
from udom_env.engine.jit import rule
from udom_env.engine.memory import unsigned
from udom_env.engine.records import Vec
from udom_env.games.delve.mutants.mechanics import observe as delve_observe
from udom_env.games.delve.state import FACING
from udom_env.games.frontier.state import (
    DELVING,
    ENDED,
    PHASES,
    PLANNING,
    RAIDED,
    Rules,
    State,
)

SEASONS_LEFT, POUCHES, ENTERPRISES, CASTLES, ARMY, POWER, TOUGHNESS, BRACED, RECRUITING, LISTS = (
    range(len(PHASES), len(PHASES) + 10)
)


@rule
def observe(rules: Rules, state: State, observation: Vec[float]) -> None:
    scale, battle, phase = rules.scale, state.battle.scene, state.phase
    world, at = rules.dungeons[0], rules.first_feature

    def show(place: int, value: float) -> None:
        observation[unsigned(place)] = value

    delve_observe(world, state.delve, observation)
    # Each flag is written whether it is set or not, which is faster than branching.
    show(at + phase * (phase != ENDED), phase != ENDED)
    show(at + SEASONS_LEFT, (rules.seasons - state.season) * scale.seasons)
    show(at + POUCHES, state.pouches * scale.pouches)
    show(at + ENTERPRISES, state.enterprises * scale.enterprises)
    show(at + CASTLES, state.castles * scale.castles)
    show(at + ARMY, (state.army + battle.morale) * scale.army)
    show(at + POWER, battle.power * scale.power)
    show(at + TOUGHNESS, battle.toughness * scale.toughness)
    show(at + BRACED, battle.stage == FACING)
    show(at + RECRUITING, state.recruiting)
    at += LISTS
    show(at + state.dungeon, phase == DELVING)
    at += rules.dungeon_count
    spread_word((1 << state.victories) - 1, rules.enemy_count, observation, at)
    at += rules.enemy_count
    for number in range(rules.faction_count):
        show(at, state.clocks[number] * scale.clocks[number])
        show(at + 1, state.favour[number] * scale.favour[number])
        show(at + 2, (phase == RAIDED) & (state.raider == number))
        at += 3
    for number in range(world.party_size):
        member = state.delve.scene.party.members[number]
        show(at, (phase > PLANNING) & (phase != ENDED) & (state.pc == number))
        show(at + 1, member.negative * scale.trait)
        show(at + 2, member.positive * scale.trait)
        show(at + 3, member.mutation * scale.mutation)
        at += 4
