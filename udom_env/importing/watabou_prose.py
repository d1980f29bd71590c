"""What the sentences of a One Page Dungeon's story and notes mean for play."""

import re
from typing import NamedTuple

from udom_env.games.meltingmoor.maps import stocking
from udom_env.games.meltingmoor.maps.plan import Cell, Plan, Room
from udom_env.importing.mending import PICKABLE_LOCK
from udom_env.importing.parts import label


def _any_of(*words: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(words)})\b")


_COUNTS = ("two", "three", "four", "five", "six", "seven", "eight", "nine")
_SIDES = {"north": (0, -1), "east": (1, 0), "south": (0, 1), "west": (-1, 0)}
_SCENERY = _any_of("a sign", "a writing", "depicting", "pattern on", "destroyed by", "pleads")
_KEY = re.compile(r"(?:\ban? ([\w-]{1,20} ))?\bkey\b")
_AMBUSH = re.compile(r"an? ([\w -]{1,40}), lying in ambush")
_TRIGGERED = _any_of("when", "if")
_HARMFUL = _any_of(
    *("flames", "mad", "to stone", "ages", "hallucinate", "smaller", "forget", "transforms"),
    *("wails", "curses", "explodes", "teleports", "poisons", "sleep"),
)
_LOCKED_AWAY = _any_of("safe", "magically locked")
_FOUND_THING = _any_of(
    *("holds", "containing", "hides", "conceals", "hidden", "tucked", "hovering", "spawns"),
    *("hands", "belongings", "nearby", "close by", "close to it", "among", "bottom of"),
    *("in the middle of", "pedestal", "on an altar", "safe", "case", "chest", "box", "strongbox"),
    *("crate", "basket", "trunk", "locker", "treasure", "coffer", "casket", "sack"),
    *("gems", "(?:some|of) gold", "coins", "jewels"),
)
# "A rope under some debris" is loot, but "an elf, hiding under a table" is not.
_PUT_AWAY = re.compile(r"^(?!.*, \w+(?:ing|ly)\b).* (?:under|beneath|behind|inside|buried in) ")
_VALUABLE = _any_of("gold", "golden", "silver", "jewel[\\w-]*")
_PRECIOUS = _any_of(
    *("gems", "magic", "enchanted", "uncanny", "strange", "weird", "mysterious", "vorpal"),
    *("holy", "unholy", "eldritch", r"of (?!an? |the |rubble|runes|wine|broken|debris|gold)\w+"),
)


class Lock(NamedTuple):
    keyholes: int
    side: Cell | None


def sentences(text: str) -> list[str]:
    return text.split(". ")


def lock(sentence: str) -> Lock | None:
    if not (holes := re.search(r"\b(\w{1,9}) keyholes?\b", sentence)) or _SCENERY.search(sentence):
        return None
    side = next((side for word, side in _SIDES.items() if word in sentence), None)
    return Lock(_COUNTS.index(holes[1]) + 2 if holes[1] in _COUNTS else 1, side)


def furnish(plan: Plan, room: Room, sentence: str, keys: list[str], seed: int) -> bool:
    """Put into the room what the sentence tells of. A key is added to `keys` too.

    Returns whether the sentence was understood.
    """
    if _SCENERY.search(sentence) or sentence.startswith("a rear entrance"):
        return True
    if "for trade" in sentence:
        return False
    if foe := _foe(sentence):
        room.monster, room.stocked = plan.add_as_it_is(stocking.monster(foe, 1, False, seed)), True
    elif _TRIGGERED.search(sentence) and "spawns" not in sentence:
        if not _HARMFUL.search(sentence):
            return False
        room.trap, room.stocked = stocking.hazard(2, stocking.Chooser(seed, sentence)), True
        return True
    elif key := _KEY.search(sentence):
        name = f"{key[1] or ''}key"
        if name == "key" or name in keys:
            name += f" {len(keys) + 1}"
        keys.append(name)
        room.gives.append(name)
    elif _FOUND_THING.search(sentence) or _PUT_AWAY.search(sentence):
        room.treasure += 1 + bool(_VALUABLE.search(sentence)) + 2 * bool(_PRECIOUS.search(sentence))
    else:
        return False
    if _LOCKED_AWAY.search(sentence) and (room.treasure or room.gives):
        room.obstacle = PICKABLE_LOCK
    return True


def _foe(sentence: str) -> str | None:
    if ambush := _AMBUSH.match(sentence):
        return label(ambush[1])
    if "a mimic" in sentence:
        return "mimic"
    return "animated guardian" if "animates" in sentence else None


def master(story: str) -> str:
    """The monster of the last room."""
    lair = re.search(r"\ban? ([\w -]{1,50}) ha(?:s|ve) made (?:its|their) (?:home|lair)", story)
    if lair:
        return label(lair[1])
    return f"chief of the {gang}" if (gang := denizens(story)) else "keeper of the hoard"


def denizens(story: str) -> str | None:
    """Who or what overruns the place."""
    lead = r"(?:gang|band|party|pack) of|infested (?:by|with)|overrun (?:by|with)"
    found = re.search(rf"\b(?:{lead}) ((?:[\w-]{{1,20}} ){{0,2}}?[\w-]{{1,20}}(?:s|men))\b", story)
    return label(found[1]) if found else None


def tells_of_treasure(story: str) -> bool:
    return bool(re.search("legendary|treasure", story))
