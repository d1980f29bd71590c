"""Delve's numbers from donjon's prose, which is written for one of several editions of D&D."""

import math
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from statistics import median_low

from udom_env.games.meltingmoor.maps import stocking
from udom_env.games.meltingmoor.maps.plan import OPENING, Door, Hazard, Monster
from udom_env.importing.parts import label

CROWD = 4  # creatures
MEDIAN_POUCHES, MOST_POUCHES = 3, 10
_RANKS = {"trivial": 0, "easy": 0, "medium": 1, "hard": 2, "deadly": 3}
_COPPERS = {"cp": 1, "sp": 10, "ep": 50, "gp": 100, "pp": 1000}
_NUMBER = r"\b(\d[\d,]{0,10})"
_MONEY = re.compile(rf"(?:{_NUMBER} x [^(),;]{{1,200}}\()?{_NUMBER} ([csegp]p)\b")
_ASIDE = re.compile(r" ?\([^()]*\)")
_TRAP = re.compile(
    r"\b(?:trap|to disable|disable device|damage|pendulum|tripping chain|from ceiling|blades?"
    r"|pit)\b",
    re.IGNORECASE,
)
# Later editions write "DC 20 to find". The third puts the skill first, as in "Search DC 20".
_TASKS = {
    "find": ("find", "search|perception|spot"),
    "disable": ("disable", "disable device|disarm"),
    "unlock": ("unlock|open", "open lock|unlock|disable device"),
    "break": ("break", "break"),
    "lift": ("lift|open", "lift"),
}
_DIFFICULTIES = {
    task: re.compile(rf"DC (\d\d?) to (?:{after})|\b(?:{before}):? DC (\d\d?)\b(?! to )", re.I)
    for task, (after, before) in _TASKS.items()
}
_SAVE = re.compile(r"DC \d+ (?:\w+ )?(?:save|negates|half)|(?:save|reflex|fort\w*|will):? DC", re.I)
_DAMAGE = (
    re.compile(r"\b(\d\d?)d\d+\S{0,4}(?: \w+)? damage|[Dd]amage (\d\d?)d\d"),
    re.compile(r"\((\d\d?)d\d+\b(?! (?:rounds|minutes|hours|days|targets))"),  # as in (6d6, fall)
)


def _whole(digits: str) -> int:
    return int(digits.replace(",", "") or 1)


def _modifier(text: str, task: str) -> int:
    """What a difficulty class comes to on 2d6: nothing up to DC 15, and -1 for each 5 above."""
    found = _DIFFICULTIES[task].search(text)
    return -min(max(int(found[1] or found[2]) - 11, 0) // 5, 3) if found else 0


def has_unread_difficulty(text: str) -> bool:
    for known in (*_DIFFICULTIES.values(), _SAVE):
        text = known.sub("", text)
    return bool(re.search(r"\bDC ?\d", text))


def has_unpriced_treasure(lines: Sequence[str]) -> bool:
    """The lines of a lair or a chest, in which the treasure comes after a rule."""
    told = " ".join(lines[lines.index("--") + 1 :]) if "--" in lines else ""
    return told.removeprefix("Treasure:").strip().lower() not in ("", "none") and not gold(lines)


def _name(text: str) -> str:
    return label(re.split("[:;]", _ASIDE.sub("", text))[0])


def trap(text: str) -> Hazard:
    """Harm 1 if no damage is given, 3 from five dice up, and otherwise 2."""
    dice = _DAMAGE[0].search(text) or _DAMAGE[1].search(text)
    harm = 1 if not dice else 2 if int(dice[dice.lastindex or 1]) < 5 else 3
    return Hazard(harm, -2, 1 + _modifier(text, "find"), 1 + _modifier(text, "disable"))


def _lock(text: str) -> Hazard:
    return Hazard(1, force=_modifier(text, "break"), flow=2 + _modifier(text, "unlock"))


def door(flags: Sequence[str], description: str, trapped_with: str) -> Door:
    """A cell has one flag, so only the description tells that a secret door is locked too."""
    kinds = {*flags, *re.findall(r"\w+", _name(description).lower())}
    result = Door(secret=_modifier(description, "find")) if "secret" in kinds else OPENING
    if "locked" in kinds:
        result = result.then(Door(obstacle=_lock(description)))
    if "portcullis" in kinds:
        result = result.then(Door(obstacle=Hazard(1, force=_modifier(description, "lift"))))
    if "trapped" in kinds:
        result = result.then(Door(obstacle=trap(trapped_with)))
    if result == OPENING:
        return result
    return result._replace(labels=(_name(description) or " ".join(flags),))


def corridor_trap(text: str) -> Door | None:
    """Scenery is told in a sentence about the corridor; a trap starts with its name."""
    name = _name(text)
    if not _TRAP.search(text) or re.search(r"\b(?:here|corridor|scrawled)\b", name):
        return None
    return Door(obstacle=trap(text), labels=(name,))


def chest(lines: Sequence[str]) -> Hazard | None:
    """What stands between the party and a hidden treasure."""
    if "Trapped" in lines[0]:
        return trap(" ".join(lines[1:2]))
    if "Locked" in lines[0]:
        return _lock(lines[0])
    return Hazard(1, -2, 1 + _modifier(lines[0], "find")) if "Hidden" in lines[0] else None


def gold(lines: Sequence[str]) -> int:
    """The worth of the treasure in some lines, in gold pieces, rounded up."""
    coppers = 0
    for line in lines:
        line = line.rpartition("hoard total")[2]
        for times, amount, coin in _MONEY.findall(line):
            coppers += _whole(times) * _whole(amount) * _COPPERS[coin]
    return -(-coppers // _COPPERS["gp"])


def _experience(text: str) -> int:
    """The 4th edition gives it for each creature, and the 5th for them all."""
    each = re.findall(rf"{_NUMBER} x [^()]{{1,200}}\([^()]{{0,60}}?{_NUMBER} xp\)", text)
    total = sum(_whole(number) * _whole(points) for number, points in each)
    return total or sum(map(_whole, re.findall(rf"{_NUMBER} xp\b", text)))


class Scale:
    """Weighs each monster and hoard against the others, so that every level suits one party."""

    def __init__(self, encounters: Sequence[str], hoards: Sequence[int], seed: int) -> None:
        self._experience = sorted(filter(None, map(_experience, encounters)))
        self._median_gold = median_low([it for it in hoards if it] or [0])
        self._seed = seed
        self._grounds: dict[str, None] = {}

    def pouches(self, gold: int) -> int:
        """By the square root, as a dragon's hoard is a thousand times a goblin's purse."""
        if not gold:
            return 0
        worth = math.isqrt(MEDIAN_POUCHES**2 * gold // self._median_gold)
        return min(max(worth, 1), MOST_POUCHES)

    def monster(self, text: str, depth: int) -> tuple[Monster, bool]:
        """The monster, and whether it is of the highest rank."""
        name = label(re.sub(r"\b1 x ", "", _name(text).partition(", ")[0])) or "monster"
        if word := re.search(rf"; ({'|'.join(_RANKS)})\b", text):
            rank, ground = _RANKS[word[1]], "its difficulty"
        elif points := _experience(text):
            below = bisect_left(self._experience, points)
            rank, ground = below * stocking.RANKS // len(self._experience), "its experience points"
        else:
            rank, ground = depth, "its distance from an entrance"
        self._grounds[ground] = None
        crowd = sum(map(_whole, re.findall(rf"{_NUMBER} x ", text))) >= CROWD
        return stocking.monster(name, rank, crowd, self._seed), rank == stocking.RANKS - 1

    def guesses(self) -> Iterator[str]:
        if self._grounds:
            yield (
                "Each group is one monster, with Power and Toughness from "
                f"{' or '.join(self._grounds)}. Beating one of the worst is a feat."
            )
        if self._median_gold:
            yield (
                f"The median treasure, {self._median_gold:,} gp, is {MEDIAN_POUCHES} pouches, and "
                "four times the gold is twice the pouches. A hidden or locked chest is its room's "
                "obstacle."
            )
