"""All that a game's author imports. The shipped games use nothing else of the engine."""

from udom_env.compile.bits import (
    WORDS,
    Bits,
    Word,
    bits_of,
    covers,
    empty,
    flags_of,
    has,
    insert,
    meets,
    members_of,
    remove,
    spread,
    spread_word,
)
from udom_env.compile.intrinsics import (
    assign,
    blank,
    clear,
    copy,
    either,
    exclude,
    greater,
    include,
    lowest,
    size_of,
    unsigned,
)
from udom_env.compile.jit import CompileFlag, rule, with_flags
from udom_env.compile.records import (
    F32,
    F64,
    I8,
    I16,
    I32,
    I64,
    Array,
    Flag,
    Record,
    Vec,
    dtype_of,
    fit,
    row_of,
)
from udom_env.core.actions import Action, Actions
from udom_env.core.declarations import (
    GameParams,
    bounded,
    derived,
    nested,
    one_of,
    only,
    set_of,
    setting,
)
from udom_env.core.design import (
    DEAD_OPTION,
    Change,
    Chart,
    Choice,
    Contrast,
    Design,
    Guide,
    Habit,
    Limit,
    Matchup,
    Measure,
    Panel,
    Position,
    Progression,
    Ranking,
    Restriction,
    Retreat,
    Risk,
    Statistic,
    Transitions,
    Trial,
    Yardstick,
    dead_option,
    first_times,
    spaced,
)
from udom_env.core.display import Board, Door, Gauge, Move, Place, Roll, Summary
from udom_env.core.features import Each, Features, Group, MultiHot, OneHot, Scalar, shown
from udom_env.core.game import (
    DICE,
    IN_SCENE,
    NO_ACTION,
    OVER,
    PLAYER,
    Family,
    Game,
    SceneFields,
    Script,
    Size,
)
from udom_env.core.positions import place_of, reading, within
from udom_env.core.registry import register_game
from udom_env.core.spec import (
    MAX_COUNT,
    MAX_REWARD,
    MAX_STEPS,
    AsSet,
    Count,
    Payment,
    Rewards,
    Spec,
    StepLimit,
    pays,
)
from udom_env.core.wording import joined, listed, percent, shares
from udom_env.dice.exact import Distribution, coin, pools
from udom_env.dice.roll import Dice, passes, pick, roll
from udom_env.dice.tables import DiceTables
from udom_env.errors import GameError, RulesError
from udom_env.files.document import Document, KeyPath, parse_document, read_document
from udom_env.files.fields import (
    AnyCase,
    ByName,
    Chance,
    FaultAt,
    Name,
    Names,
    Number,
    OneOrMore,
    Section,
    Weight,
    Whole,
    explained,
    option,
    validate,
)
from udom_env.files.names import counted, fold, suggest

__all__ = [  # noqa: RUF022
    "WORDS", "Bits", "Word", "bits_of", "covers", "empty", "flags_of", "has", "insert", "meets",
    "members_of", "remove", "spread", "spread_word", "assign", "blank", "clear", "copy",
    "either", "exclude", "greater", "include", "lowest", "size_of", "unsigned", "CompileFlag",
    "rule", "with_flags", "F32", "F64", "I8", "I16", "I32", "I64", "Array", "Flag", "Record",
    "Vec", "dtype_of", "fit", "row_of", "Action", "Actions", "GameParams", "bounded", "derived",
    "nested", "one_of", "only", "set_of", "setting", "DEAD_OPTION", "Change", "Chart", "Choice",
    "Contrast", "Design", "Guide", "Habit", "Limit", "Matchup", "Measure", "Panel", "Position",
    "Progression", "Ranking", "Restriction", "Retreat", "Risk", "Statistic", "Transitions",
    "Trial", "Yardstick", "dead_option", "first_times", "spaced", "Board", "Door", "Gauge",
    "Move", "Place", "Roll", "Summary", "Each", "Features", "Group", "MultiHot", "OneHot",
    "Scalar", "shown", "DICE", "IN_SCENE", "NO_ACTION", "OVER", "PLAYER", "Family", "Game",
    "SceneFields", "Script", "Size", "place_of", "reading", "within", "register_game",
    "MAX_COUNT", "MAX_REWARD", "MAX_STEPS", "AsSet", "Count", "Payment", "Rewards", "Spec",
    "StepLimit", "pays", "joined", "listed", "percent", "shares", "Distribution", "coin",
    "pools", "Dice", "passes", "pick", "roll", "DiceTables", "GameError", "RulesError",
    "Document", "KeyPath", "parse_document", "read_document", "AnyCase", "ByName", "Chance",
    "FaultAt", "Name", "Names", "Number", "OneOrMore", "Section", "Weight", "Whole",
    "explained", "option", "validate", "counted", "fold", "suggest",
]  # fmt: skip
