"""What a map's key says, in any medium."""

from collections.abc import Sequence

from udom_env.core.display import Door, Place
from udom_env.core.wording import joined
from udom_env.render.plan import Plan

_MOST_NOTES = 300


def signs_in(places: Sequence[Place]) -> list[str]:
    """The meanings of the signs that a map of these places has."""
    doors = [door for place in places for door in place.doors]
    is_used: dict[str, bool] = {
        "entrance": any(place.entrance for place in places),
        "goal": any(place.goal for place in places),
        **{str(kind): kind != "open" for kind in sorted({door.kind for door in doors})},
        "one-way": any(door.one_way for door in doors),
    }
    return [meaning for meaning, used in is_used.items() if used]


def door_notes(plan: Plan, names: Sequence[str]) -> dict[str, list[str]]:
    """By heading: the doors that have a label, and those that are not drawn."""

    def note(room: int, door: Door) -> str:
        kind = joined(door.kind != "open" and door.kind, door.label, by=", ")
        joint = "→" if door.one_way else "\N{EN DASH}"
        return joined(f"{names[room]} {joint} {names[door.to]}", kind, by=": ")

    labelled = [(it.source, it.door) for it in plan.corridors if it.door.label]
    notes = {}
    for heading, doors in (
        ("Doors", labelled),
        ("More doors, of the rooms marked +", plan.undrawn),
    ):
        if doors:
            notes[heading] = [note(*it) for it in sorted(doors)[:_MOST_NOTES]]
        if len(doors) > _MOST_NOTES:
            notes[heading].append(f"and {len(doors) - _MOST_NOTES:,} more")
    return notes
