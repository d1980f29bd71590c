"""All that a game's author imports. The shipped games use nothing else of the engine."""

from udom_env.compile.bits import (
    WORDS,
    Bits,
    bits_of,
    covers,
    empty,
    fill_bits,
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
    ByFlag,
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
    apply_settings,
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
    Breakdown,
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
from udom_env.dice.exact import DiceSum, Distribution, coin, pools
from udom_env.dice.roll import Dice, passes, pick, roll
from udom_env.dice.tables import DiceTables
from udom_env.errors import GameError, RulesError
from udom_env.files.document import BareKey, Document, KeyPath, parse_document, read_document
from udom_env.files.fields import (
    AnyCase,
    ByName,
    Described,
    FaultAt,
    LocalFault,
    Name,
    Names,
    OneOrMore,
    Section,
    explained,
    option,
    validate,
)
from udom_env.files.names import counted, fold, suggest
from udom_env.files.numbers import Chance, Number, Weight, Whole

__all__ = [  # noqa: RUF022
    "DEAD_OPTION", "DICE", "F32", "F64", "I16", "I32", "I64", "I8", "IN_SCENE", "MAX_COUNT",
    "MAX_REWARD", "MAX_STEPS", "NO_ACTION", "OVER", "PLAYER", "WORDS", "Action", "Actions",
    "AnyCase", "Array", "AsSet", "BareKey", "Bits", "Board", "Breakdown", "ByFlag", "ByName",
    "Chance", "Change", "Chart", "Choice", "CompileFlag", "Contrast", "Count", "Described",
    "Design", "Dice", "DiceSum", "DiceTables", "Distribution", "Document", "Door", "Each", "Family",
    "FaultAt", "Features", "Flag", "Game", "GameError", "GameParams", "Gauge", "Group", "Guide",
    "Habit", "KeyPath", "Limit", "LocalFault", "Matchup", "Measure", "Move", "MultiHot", "Name",
    "Names", "Number", "OneHot", "OneOrMore", "Panel", "Payment", "Place", "Position",
    "Progression", "Ranking", "Record", "Restriction", "Retreat", "Rewards", "Risk", "Roll",
    "RulesError", "Scalar", "SceneFields", "Script", "Section", "Size", "Spec", "Statistic",
    "StepLimit", "Summary", "Transitions", "Trial", "Vec", "Weight", "Whole", "Yardstick",
    "apply_settings", "assign", "bits_of", "blank", "bounded", "clear", "coin", "copy", "counted",
    "covers", "dead_option", "derived", "dtype_of", "either", "empty", "exclude", "explained",
    "fill_bits", "first_times", "fit", "flags_of", "fold", "greater", "has", "include", "insert",
    "joined", "listed", "lowest", "meets", "members_of", "nested", "one_of", "only", "option",
    "parse_document", "passes", "pays", "percent", "pick", "place_of", "pools", "read_document",
    "reading", "register_game", "remove", "roll", "row_of", "rule", "set_of", "setting", "shares",
    "shown", "size_of", "spaced", "spread", "spread_word", "suggest", "unsigned", "validate",
    "with_flags", "within",
]  # fmt: skip
