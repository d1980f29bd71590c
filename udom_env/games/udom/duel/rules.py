"""Duel's records and rules: one fight, and what is counted in it."""

from udom_env.api import (
    DICE,
    I32,
    I64,
    OVER,
    PLAYER,
    Action,
    Actions,
    Dice,
    DiceTables,
    Features,
    Flag,
    GameParams,
    Group,
    Record,
    Scalar,
    Vec,
    nested,
    rule,
    setting,
    spread_word,
)
from udom_env.games.udom.duel.fight.hero import fight_act, legal_actions
from udom_env.games.udom.duel.fight.records import (
    ATTACK,
    DECIDING,
    DOWN,
    FAILED_STYLE,
    FLED,
    FOE_FEATURES,
    NO_FAILURE,
    TALKED_DOWN,
    WON,
    Bout,
    Combat,
    Fight,
)
from udom_env.games.udom.duel.fight.rounds import fight_chance_step, start_fight
from udom_env.games.udom.duel.fight.scripts import FightStyle, scripted_fight_action
from udom_env.games.udom.duel.fight.tables import FightTables, action_bits
from udom_env.games.udom.duel.schema import DuelSpec


class Counters(Record):
    wins: I64
    parleys: I64  # that ended the fight, as did the escapes
    escapes: I64
    deaths: I64
    wounds: I64  # HP lost
    skill_points: I64


class Params(GameParams):
    hp: I32 = setting(lambda spec: spec.full_hp - spec.wounds)
    armor: I32 = setting("full_armor")
    has_style: Flag = setting(lambda spec: spec.pairing.weapon.style is not None)
    bout: Bout
    combat: Combat


class State(Record):
    fight: Fight = nested("sizes")


def fill_params(spec: DuelSpec, params: Params, dice: DiceTables) -> None:
    fights = FightTables(spec, params.combat, dice)
    fights.fill(params.bout, spec.pairing)
    fights.finish()
    params.bout.allowed = action_bits(spec.pairing, spec.options)


@rule
def start(params: Params, state: State) -> None:
    start_fight(params.bout, state.fight, params.hp, params.armor)


@rule
def turn(params: Params, state: State) -> int:
    stage = state.fight.stage
    if stage == DECIDING:
        return PLAYER
    return DICE if stage < WON else OVER


@rule
def _act(params: Params, state: State, dice: Dice, counters: Counters, action: int) -> None:
    _count(
        params, state, counters, fight_act(params.combat, params.bout, state.fight, dice, action)
    )


@rule
def _mark(params: Params, state: State, mask: Vec[bool], first: int) -> None:
    legal = legal_actions(params.bout, state.fight) * (state.fight.stage == DECIDING)
    spread_word(legal, len(mask), mask, first)


@rule
def chance_step(params: Params, state: State, dice: Dice, counters: Counters) -> None:
    hp = state.fight.hp
    _count(
        params, state, counters, fight_chance_step(params.combat, params.bout, state.fight, dice)
    )
    counters.wounds += hp - state.fight.hp


@rule
def _count(params: Params, state: State, counters: Counters, failed: int) -> None:
    stage = state.fight.stage
    counters.wins += stage == WON
    counters.parleys += stage == TALKED_DOWN
    counters.escapes += stage == FLED
    counters.deaths += stage == DOWN
    counters.skill_points += (failed != NO_FAILURE) & (params.has_style | (failed != FAILED_STYLE))


@rule
def scripted_action(params: Params, state: State, style: FightStyle, mask: Vec[bool]) -> int:
    if state.fight.stage != DECIDING:
        return ATTACK
    return scripted_fight_action(params.bout, state.fight, style)


ACTIONS = Actions(Action("{}", _act, each="pairing.actions", mark=_mark))
FEATURES = Features(
    Scalar("hp", "fight.hp", "full_hp"),
    Scalar("armor", "fight.armor", "full_armor"),
    Group(
        FOE_FEATURES,
        spec="sizes",
        params=lambda params, state: params.bout,
        state="fight",
        when=lambda params, state: state.fight.stage < WON,
    ),
)
