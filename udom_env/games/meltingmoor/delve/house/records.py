"""House rules as compiled code reads them: statements, whose expressions are in postfix order."""

from typing import Annotated

from udom_env.api import I8, I16, I32, Flag, Record, Vec
from udom_env.games.meltingmoor.delve.house.schema import MAX_ACTIONS, MAX_COUNTERS, MOMENTS
from udom_env.games.meltingmoor.limits import MAX_OPERATIONS, MAX_POWER, MAX_STATEMENTS

MAX_ROLLS = 4  # in one expression

ENTERED, STARTED, STRUCK, ATTACKED, MANEUVERED, EXPLORED, CHOSE, FOUGHT = range(len(MOMENTS))

# What an expression can read. Each roll of its statement has a place too, as has each counter.
# Only a rule's guard reads the two with a space, which no counter's spelling can have.
VARIABLES = (
    *("full_morale", "trips_left", "alive", "the room"),  # the facts, which lie outside a scene
    *("morale", "power", "toughness", "blunt", "listed_power", "listed_toughness", "the monster"),
    "pouches",
)
FULL_MORALE, TRIPS_LEFT, ALIVE, ROOM, MORALE, POWER, TOUGHNESS, BLUNT = range(8)
LISTED_POWER, LISTED_TOUGHNESS, MONSTER, POUCHES, FIRST_ROLL = range(8, len(VARIABLES) + 1)
FACTS, FIRST_COUNTER = ROOM + 1, FIRST_ROLL + MAX_ROLLS

OPERATORS = (
    *("number", "name", "+", "-", "*", "//", "min", "max", "and", "or"),
    *("<", "<=", ">", ">=", "==", "!="),
)
PUSH, READ, ADD, SUBTRACT, MULTIPLY, DIVIDE, LEAST, MOST, BOTH, EITHER = range(10)
BELOW, AT_MOST, ABOVE, AT_LEAST, EQUAL, UNEQUAL = range(10, len(OPERATORS))

# Kinds of statement. The three commands are in the order of `language.COMMANDS`.
IF, CHANCE, ROLL, MILTON, SET, PAUSE, FINISH, ENCOUNTER, FOE_FLEES, END_TRIP = range(10)

ByCounter = Annotated[Vec[I16], MAX_COUNTERS]


class Operation(Record):
    code: I32
    value: I32  # the number to push, or the variable to read


class Statement(Record):
    kind: I8
    target: I8  # the variable that it sets; for FINISH, the moment
    start: I16  # its expression's span of the operations
    stop: I16
    otherwise: I16  # the statement to go on from, if IF or CHANCE fails
    table: I32  # of dice


class Program(Record):
    small_fields_first = True

    action_count: I16
    encounters: I32  # the dice table of the command
    entries: Annotated[Vec[I16], len(MOMENTS)]  # each moment's first statement, or 0
    actions: Annotated[Vec[I16], MAX_ACTIONS]  # each one's IF, which says whether it is legal
    starts: ByCounter
    limits: ByCounter
    each_trip: Annotated[Vec[Flag], MAX_COUNTERS]
    needed_in_fights: Annotated[Vec[Flag], FACTS]
    milton: Annotated[Vec[I32], MAX_POWER + 1]  # a dice table for each number of Milton Dice
    statements: Annotated[Vec[Statement], MAX_STATEMENTS]
    operations: Annotated[Vec[Operation], MAX_OPERATIONS]
