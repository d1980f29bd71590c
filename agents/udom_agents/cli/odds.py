"""`udom odds`."""

import sys
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from udom_agents.cli.options import Command, Group, JsonOption, with_list
from udom_agents.cli.terminal import print_json
from udom_agents.lab.odds import Odds, attack_odds, check_odds, middie_odds, milton_odds
from udom_agents.report.odds import odds_lines
from udom_env import UdomError, load_rules
from udom_env.dice.exact import DiceSum
from udom_env.dice.middie import MAX_SIZE, Criticals, Pool, Ties, TwoEntries, parse_pool
from udom_env.files.document import Document, read_document
from udom_env.files.fields import FaultAt, Names, S, validate
from udom_env.files.names import fold
from udom_env.games.meltingmoor.limits import MAX_FACE_VALUE, MAX_FACES, MAX_POWER, MILTON_DIE
from udom_env.games.udom.hero.limits import MAX_BONUS, MAX_HP

if TYPE_CHECKING:
    from udom_env.games.udom.hero.gear import Arms
    from udom_env.games.udom.hero.schema import UdomSpec

odds = typer.Typer(
    cls=Group,
    help="Exact odds of a Middie roll, an attack, a 2d6 check or Milton Dice.",
    no_args_is_help=True,
)

_SWITCHES, _WEAPON, _DEFENDER = "Rule switches", "The weapon", "The defender"
_MOST_DICE = 20
_MILTON_FACES = ",".join(map(str, MILTON_DIE))


def _option(panel: str, text: str, **settings: Any) -> Any:
    return typer.Option(help=text, rich_help_panel=panel, **settings)


PoolArgument = Annotated[
    list[str],
    typer.Argument(metavar="POOL", help="One to three dice or fixed numbers: d4 d6 5, or 3d6."),
]
RulesOption = Annotated[
    str | None,
    _option(_SWITCHES, "A UDOM file or preset, or a file of gear alone, to take both from."),
]
TiesOption = Annotated[Ties | None, _option(_SWITCHES, "Who wins a tie. The default is defender.")]
TwoEntriesOption = Annotated[
    TwoEntries | None, _option(_SWITCHES, "Which of two results counts. The default is lower.")
]
_BONUS: dict[str, Any] = {"min": -MAX_BONUS, "max": MAX_BONUS, "metavar": "N"}


@odds.command(cls=with_list("--vs"))
def middie(
    pool: PoolArgument,
    vs: Annotated[list[str] | None, typer.Option(metavar="POOL", help="The opposing pool.")] = None,
    bonus: Annotated[int, typer.Option(help="Added to the result.", **_BONUS)] = 0,
    ties: TiesOption = None,
    two_entries: TwoEntriesOption = None,
    rules: RulesOption = None,
    as_json: JsonOption = False,
) -> None:
    """The middle of up to three dice, alone or against another pool."""
    own, against = _pool(pool, "POOL"), _pool(vs, "--vs") if vs else None
    _show(middie_odds(_rules(rules, ties, two_entries), own, against, bonus), as_json)


@odds.command(cls=with_list("--vs"))
def attack(
    pool: PoolArgument,
    vs: Annotated[list[str], _option(_DEFENDER, "Its Defense.", metavar="POOL")],
    weapon: Annotated[
        str | None, _option(_WEAPON, "One from the catalogue, or from --rules.", metavar="NAME")
    ] = None,
    hit: Annotated[int | None, _option(_WEAPON, "Its hit bonus.", **_BONUS)] = None,
    critical: Annotated[int | None, _option(_WEAPON, "Its critical number.", metavar="N")] = None,
    damage: Annotated[
        str | None, _option(_WEAPON, "Such as d8, 2d4 or d6+1.", metavar="DICE")
    ] = None,
    guard: Annotated[int, _option(_DEFENDER, "The guard of its weapon.", **_BONUS)] = 0,
    armor: Annotated[
        str, _option(_DEFENDER, "An armor from the catalogue, or its HP.", metavar="NAME|HP")
    ] = "0",
    armor_left: Annotated[
        int | None, _option(_DEFENDER, "The armor's HP, if some are lost.", min=0, metavar="HP")
    ] = None,
    ties: TiesOption = None,
    two_entries: TwoEntriesOption = None,
    criticals: Annotated[
        Criticals | None,
        _option(_SWITCHES, "What a margin must do to the critical number. The default is reach."),
    ] = None,
    stops_criticals: Annotated[
        Literal["always", "while_intact"] | None,
        _option(_SWITCHES, "When armor stops criticals. The default is always."),
    ] = None,
    rules: RulesOption = None,
    as_json: JsonOption = False,
) -> None:
    """The damage of one attack."""
    own, defense = _pool(pool, "POOL"), _pool(vs, "--vs")
    spec = _rules(rules, ties, two_entries)
    spec.criticals = criticals or spec.criticals
    spec.armor.stops_criticals = stops_criticals or spec.armor.stops_criticals
    arms = _arms(spec, weapon, {"hit": hit, "critical": critical, "damage": damage})
    _show(attack_odds(spec, own, arms, defense, guard, _armor(spec, armor, armor_left)), as_json)


@odds.command(cls=Command)
def check(
    dice: Annotated[str, typer.Argument(help="What is rolled and added up, as in 2d6+1.")] = "2d6",
    bonus: Annotated[
        int, typer.Option(help="Added too: the party's score, and the modifier.", **_BONUS)
    ] = 0,
    target: Annotated[int, typer.Option(help="The total that passes.", metavar="N")] = 8,
    as_json: JsonOption = False,
) -> None:
    """A check of 2d6, or of other dice, against a target."""
    try:
        rolled = DiceSum.parse(dice, _MOST_DICE, MAX_SIZE, MAX_SIZE)
    except ValueError as error:
        raise UdomError(f"DICE: {error}") from None
    _show(check_odds(rolled._replace(bonus=rolled.bonus + bonus), target), as_json)


@odds.command(cls=Command)
def milton(
    count: Annotated[
        int, typer.Argument(metavar="DICE", help="How many, such as a monster's Power.")
    ],
    faces: Annotated[
        str, typer.Option(metavar="N,N,...", help="What each face is worth.")
    ] = _MILTON_FACES,
    as_json: JsonOption = False,
) -> None:
    """The sum of some Milton Dice."""
    words = faces.replace(",", " ").split()
    if not 1 <= len(words) <= MAX_FACES:
        raise UdomError(f"--faces: a die has 1 to {MAX_FACES} faces, not {len(words):,}")
    worths = [_whole(word, MAX_FACE_VALUE, "--faces") for word in words]
    _show(milton_odds(_whole(str(count), MAX_POWER, "DICE"), worths), as_json)


def _show(result: Odds, as_json: bool) -> None:
    if as_json:
        print_json(result.to_json())
    else:
        block = "█" if sys.stdout.encoding.lower().startswith("utf") else "#"
        print("\n".join(odds_lines(result, block)))


def _pool(words: list[str], place: str) -> Pool:
    try:
        return parse_pool(" ".join(words))
    except ValueError as error:
        raise UdomError(f"{place}: {error}") from None


def _whole(word: str, most: int, place: str) -> int:
    if word not in map(str, range(most + 1)):
        raise UdomError(f"{place}: must be a whole number from 0 to {most}, not {word[:40]}")
    return int(word)


def _rules(source: str | None, ties: Ties | None, two_entries: TwoEntries | None) -> "UdomSpec":
    from udom_env.games.udom.hero.schema import UdomSpec

    file = read_document(Path(source)) if source and Path(source).is_file() else None
    if file and isinstance(file.data, Mapping) and "game" not in map(fold, map(str, file.data)):
        spec: Any = validate(UdomSpec, replace(file, data={"game": "udom", **file.data}))
    else:
        spec = load_rules(source).spec if source else UdomSpec(game="udom")
    if not isinstance(spec, UdomSpec):
        raise UdomError(f"--rules: {source} is a {spec.game} file, which has no UDOM gear")
    spec.middie.ties = ties or spec.middie.ties
    spec.middie.two_entries = two_entries or spec.middie.two_entries
    return spec


def _arms(spec: "UdomSpec", weapon: str | None, numbers: dict[str, Any]) -> "Arms":
    from udom_env.games.udom.hero.gear import Arms

    given = {key: value for key, value in numbers.items() if value is not None}
    if weapon is not None:
        given = _named(spec.weapons, "weapon", weapon).model_dump(include=set(numbers)) | given
    elif hero := getattr(spec, "hero", None):
        given = spec.weapon(spec.character(hero).weapon).model_dump(include=set(numbers)) | given
    elif missing := [f"--{key}" for key in ("damage", "critical") if key not in given]:
        raise UdomError(f"give a --weapon, or its {' and '.join(missing)}")
    return validate(Arms, Document(given, "the weapon"))


def _armor(spec: "UdomSpec", armor: str, left: int | None) -> tuple[int, int]:
    is_number = armor.lstrip("-").isdigit() and armor not in spec.armors
    hp = _whole(armor, MAX_HP, "--armor") if is_number else _named(spec.armors, "armor", armor).hp
    return hp, hp if left is None else _whole(str(left), hp, "--armor-left")


def _named(entries: dict[str, S], kind: str, name: str) -> S:
    try:
        return entries[Names(kind, entries).resolve(name, ())]
    except FaultAt as fault:
        raise UdomError(f"--{kind}: {fault} (--rules FILE brings in your own)") from None
