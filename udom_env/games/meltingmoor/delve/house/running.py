"""Carrying out house rules. The game's own rules only start them: see `scene.trigger`."""

from typing import Annotated

from udom_env.api import I64, MAX_COUNT, Dice, Record, Vec, blank, passes, roll, rule, unsigned
from udom_env.games.meltingmoor.delve.house import records as code
from udom_env.games.meltingmoor.delve.house.language import MAX_DEPTH
from udom_env.games.meltingmoor.delve.house.records import Program, Statement
from udom_env.games.meltingmoor.delve.house.schema import MAX_COUNTERS
from udom_env.games.meltingmoor.delve.party import fact, note_facts
from udom_env.games.meltingmoor.delve.scene import end_scene, gain, meet, next_round, slay, win
from udom_env.games.meltingmoor.delve.state import (
    CHOOSING,
    EXTENDED,
    FACING,
    FIGHTING,
    MOST_SPOILS,
    MUTANTS,
    RECALLED,
    ROUTED,
    RULING,
    RULING_OUTSIDE,
    Counters,
    Params,
    State,
)
from udom_env.games.meltingmoor.limits import MAX_POWER


class Machine(Record):
    variables: Annotated[Vec[I64], code.FIRST_COUNTER + MAX_COUNTERS]
    stack: Annotated[Vec[I64], 2 * MAX_DEPTH + 8]  # a chain of comparisons adds a level of its own


@rule
def mark_house_actions(params: Params, state: State, mask: Vec[bool], first: int) -> None:
    program, stage, machine = params.house, state.scene.stage, blank(Machine)
    if MUTANTS and state.tunnel:
        return
    if stage <= FIGHTING and program.action_count:
        _load(params, state, machine.variables)
        for number in range(program.action_count):
            guard = program.statements[program.actions[number]]
            if (program.statements[guard.otherwise].target == code.FOUGHT) == (stage == FIGHTING):
                mask[first + number] = _evaluate(program, guard, machine) != 0


@rule
def take_house_action(
    params: Params, state: State, dice: Dice, counters: Counters, number: int
) -> None:
    state.scene.statement = params.house.actions[number] + 1
    state.scene.stage = RULING if state.scene.stage == FIGHTING else RULING_OUTSIDE


@rule
def run_house_rules(params: Params, state: State, dice: Dice, counters: Counters) -> bool:
    """Up to a pause, a command or the end. Returns whether the party is now to go into its room."""
    program, scene, machine = params.house, state.scene, blank(Machine)
    place, scene.statement = scene.statement, 0
    _load(params, state, machine.variables)
    while True:
        statement, place = program.statements[place], place + 1
        kind, value = statement.kind, _evaluate(program, statement, machine)
        if kind == code.IF:
            place = place if value else statement.otherwise
        elif kind == code.CHANCE:
            place = place if passes(dice, statement.table) else statement.otherwise
        elif kind <= code.MILTON:
            milton = program.milton[min(max(value, 0), MAX_POWER)]
            table = milton if kind == code.MILTON else statement.table
            machine.variables[statement.target] = roll(dice, table)
        elif kind == code.SET:
            _assign(params, state, counters, machine.variables, statement.target, value)
            if scene.morale == 0:
                end_scene(scene, ROUTED)
                return False
            if statement.target == code.TOUGHNESS and value <= 0:
                slay(params, scene, counters)
                return False
        elif kind == code.PAUSE:
            scene.statement = place
            return False
        elif kind == code.FINISH:
            _finish(params, state, statement.target)
            return statement.target == code.ENTERED
        else:
            _obey(params, state, dice, kind)
            return False


@rule
def _load(params: Params, state: State, variables: Vec[int]) -> None:
    scene = state.scene
    for number in range(code.FACTS):
        variables[number] = scene.facts[number] if scene.toughness else fact(params, state, number)
    if MUTANTS:
        variables[code.FULL_MORALE] -= scene.drained
    variables[code.MORALE], variables[code.BLUNT] = scene.morale, scene.blunted
    variables[code.POWER], variables[code.TOUGHNESS] = scene.power, scene.toughness
    if scene.toughness:
        listed = params.monsters[scene.monster]
        variables[code.LISTED_POWER], variables[code.MONSTER] = listed.power, scene.monster + 1
        variables[code.LISTED_TOUGHNESS] = listed.toughness
    for number in range(MAX_COUNTERS):
        variables[code.FIRST_COUNTER + number] = scene.counters[number]


@rule
def _evaluate(program: Program, statement: Statement, machine: Machine) -> int:
    top, depth = 0, 0  # the top of the stack is kept out of memory
    for index in range(statement.start, statement.stop):
        operation = program.operations[unsigned(index)]
        if operation.code <= code.READ:
            machine.stack[unsigned(depth)], depth = top, depth + 1
            top = operation.value
            if operation.code == code.READ:
                top = machine.variables[unsigned(top)]
        else:
            depth -= 1
            top = _apply(operation.code, machine.stack[unsigned(depth)], top)
    return top


@rule
def _apply(operator: int, left: int, right: int) -> int:
    if operator == code.ADD:
        return left + right
    if operator == code.SUBTRACT:
        return left - right
    if operator == code.MULTIPLY:
        return left * right
    if operator == code.DIVIDE:
        return left // right
    if operator == code.LEAST:
        return min(left, right)
    if operator == code.MOST:
        return max(left, right)
    if operator == code.BOTH:
        return int((left != 0) & (right != 0))
    if operator == code.EITHER:
        return int((left != 0) | (right != 0))
    if operator == code.BELOW:
        return int(left < right)
    if operator == code.AT_MOST:
        return int(left <= right)
    if operator == code.ABOVE:
        return int(left > right)
    if operator == code.AT_LEAST:
        return int(left >= right)
    return int((left == right) == (operator == code.EQUAL))


@rule
def _assign(
    params: Params, state: State, counters: Counters, variables: Vec[int], target: int, value: int
) -> None:
    """In the state and in the variables, within the target's limits."""
    scene, value = state.scene, max(value, 0)
    if target == code.MORALE:
        scene.morale = value = min(value, variables[code.FULL_MORALE])
    elif target == code.POWER:
        highest = params.monsters[scene.monster].max_power
        scene.power = value = max(min(value, highest), params.min_power)
    elif target == code.TOUGHNESS:
        scene.toughness = value = min(value, variables[code.LISTED_TOUGHNESS])
    elif target == code.BLUNT:
        scene.blunted = value = min(value, MAX_POWER)
    elif target == code.POUCHES:
        value = min(value, MAX_COUNT)
        counters.windfalls += value > 0
        gain(scene, counters, value)
        if params.drop_gold and scene.stage == RULING:
            scene.spoils = min(scene.spoils + value, MOST_SPOILS)
        elif params.drop_gold:
            state.carried += value
    else:
        counter = target - code.FIRST_COUNTER
        scene.counters[counter] = value = min(value, params.house.limits[counter])
    variables[target] = value


@rule
def _finish(params: Params, state: State, moment: int) -> None:
    """Go on with what the rules had interrupted."""
    scene = state.scene
    if moment == code.EXPLORED or moment == code.CHOSE:
        scene.stage, state.room = CHOOSING, 0
    elif moment == code.STRUCK:
        scene.stage = FIGHTING
    elif moment != code.ENTERED:
        next_round(params, scene)
        if EXTENDED and scene.unseen:
            scene.stage = FACING


@rule
def _obey(params: Params, state: State, dice: Dice, command: int) -> None:
    scene = state.scene
    if command == code.ENCOUNTER:
        state.room, state.roaming = 0, 1
        note_facts(params, state)
        meet(params, scene, roll(dice, params.house.encounters), True)
    elif command == code.FOE_FLEES:
        win(params, scene)
    else:
        scene.morale = 0  # it recovers outside, so what was left does not matter
        end_scene(scene, RECALLED)
