"""A plan as a Delve file that reads well and is easy to edit."""

import json
import re
import textwrap
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from udom_env.games.meltingmoor.maps.plan import Door, Hazard, Monster, Plan
from udom_env.games.meltingmoor.maps.stocking import WANDERING_CHANCE

GOAL_REWARD = 5
_WIDTH, _MOST_PROSE = 100, 1_000
_ROOM_KEYS = ("entrance", "goal", "trap", "monster", "obstacle", "treasure", "gives", "feat")
_PLAIN = re.compile(r"(?!null$|true$|false$)(\d+ )?[a-z]([\w '-]*\w)?", re.IGNORECASE)


def rules_text(plan: Plan, origin: str) -> str:
    lines = [f"# {origin}", "# What was guessed:"]
    for guess in plan.guesses:
        lines += textwrap.wrap(guess, _WIDTH, initial_indent="# - ", subsequent_indent="#   ")
    lines += [
        "",
        "game: delve",
        "format: 1",
        *_prose("title", plan.title),
        *_prose("description", plan.story),
        "party: {size: 4, morale: 12}  # `udom new delve FILE` shows the other rules",
        f"trips: {plan.trips}",
    ]
    if any(room.goal for room in plan.rooms):
        lines.append(f"reward: {{goal: {GOAL_REWARD}}}")
    used = {room.monster for room in plan.rooms}.union(plan.wanderers)
    monsters = [it for it in plan.monsters.values() if it.name in used]
    lines += ["", *dungeon_lines(plan, monsters, f"{WANDERING_CHANCE}  # guessed")]
    return "\n".join(lines) + "\n"


def dungeon_lines(plan: Plan, monsters: Sequence[Monster], chance: str) -> list[str]:
    """The sections `encounters`, `monsters` and `rooms`."""
    lines = ["encounters:", f"  chance: {chance}", "  table:"]
    lines += [f"    {_flow(name)}: {weight}" for name, weight in Counter(plan.wanderers).items()]
    lines += ["", "monsters:", *(f"  {_flow(it.name)}: {_flow(it)}" for it in monsters)]
    lines += ["", "rooms:"]
    for number in range(len(plan.rooms)):
        lines += _room(plan, number)
    return lines


def _prose(key: str, text: str, indent: str = "") -> list[str]:
    """YAML joins the lines of quoted text with spaces."""
    if not text:
        return []
    quoted = _flow(textwrap.shorten(text, _MOST_PROSE, placeholder="…"))
    whole_words: dict[str, Any] = {"break_long_words": False, "break_on_hyphens": False}
    line = f"{indent}{key}: {quoted}"
    return textwrap.wrap(line, _WIDTH, subsequent_indent=f"{indent}  ", **whole_words)


def _room(plan: Plan, number: int) -> Iterator[str]:
    room = plan.rooms[number]
    yield f"  {_flow(room.name)}:"
    yield f"    at: {list(room.centre or room.at)}"
    sentences = (f"{note}." if note[-1:].isalnum() else note for note in room.notes[:10])
    yield from _prose("description", " ".join(sentences), "    ")
    if room.corridor:
        yield "    encounters: {chance: 0}"
    for key in _ROOM_KEYS:
        if value := getattr(room, key):
            comment = "  # guessed" if key in room.guessed else ""
            yield f"    {key}: {_flow(value)}{comment}"
    # A door is listed once: by the earlier room, or by the side from which it opens.
    doors = [
        (_door(plan.rooms[other].name, door, (other, number) not in plan.ways), door.labels)
        for other in range(len(plan.rooms))
        if (door := plan.ways.get((number, other)))
        and (other > number or (other, number) not in plan.ways)
    ]
    if any(isinstance(door, dict) for door, _ in doors):
        yield "    doors:"
        for entry, labels in doors:
            comment = f"  # {'; '.join(labels[:3])}" if labels else ""
            yield f"      - {_flow(entry)}{comment}"
    elif doors:
        yield f"    doors: {_flow([door for door, _ in doors])}"


def _door(to: str, door: Door, one_way: bool) -> str | dict[str, Any]:
    secret = dict.fromkeys(("force", "focus", "flow"), door.secret) if door.secret else True
    special = {
        "key": list(door.keys),
        "secret": door.secret is not None and secret,
        "obstacle": door.obstacle,
        "one_way": one_way,
    }
    return {"to": to} | special if any(special.values()) else to


def _flow(value: Any) -> str:
    """A value on one line, without the keys that are at their defaults."""
    if isinstance(value, Hazard | Monster):
        value = value._asdict() | {"name": None}
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{key}: {_flow(it)}" for key, it in value.items() if it) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_flow, value)) + "]"
    if isinstance(value, str) and _PLAIN.fullmatch(value):
        return value
    return json.dumps(value, ensure_ascii=False)
