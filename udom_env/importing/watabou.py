"""Watabou's One Page Dungeon: rectangles, doors and notes, with no numbers."""

import math
from collections.abc import Iterator
from itertools import count, product
from string import ascii_uppercase
from typing import Annotated

from pydantic import Field

from udom_env.games.meltingmoor.maps import stocking
from udom_env.games.meltingmoor.maps.plan import OPENING, Cell, Door, Plan, Room
from udom_env.importing import watabou_prose as prose
from udom_env.importing.floor import Floor, lay_out
from udom_env.importing.mending import PICKABLE_LOCK, mend
from udom_env.importing.parts import (
    MAX_CELLS,
    Coordinate,
    Entries,
    ExportError,
    Part,
    Text,
    check_room_count,
    unread,
)

ENTRANCE, GATE, SECRET = 3, 5, 6
BARRED = {4: "portcullis", 7: "steel door"}
KNOWN_TYPES = range(10)  # the rest are doors, openings and stairs that hinder nobody
HOARD, LEGENDARY_HOARD = 6, 8  # pouches in the last room


class Point(Part):
    x: float
    y: float

    @property
    def cell(self) -> Cell:
        return math.floor(self.x), math.floor(self.y)


class Rect(Part):
    x: Coordinate
    y: Coordinate
    w: Annotated[Coordinate, Field(ge=1)]
    h: Annotated[Coordinate, Field(ge=1)]
    ending: bool = False

    @property
    def cells(self) -> Iterator[Cell]:
        return product(range(self.x, self.x + self.w), range(self.y, self.y + self.h))


class Doorway(Point):
    dir: Point  # away from the entrance
    type: int = 0


class Note(Part):
    text: Text = ""
    ref: Text = ""
    pos: Point


class Watabou(Part):
    title: Text = "A dungeon"
    story: Text = ""
    rects: Entries[Rect]
    doors: Entries[Doorway] = Field(default_factory=list)
    notes: Entries[Note] = Field(default_factory=list)

    def plan(self, seed: int) -> Plan:
        plan, floor = Plan(self.title, self.story), Floor()
        self._draw_rooms(plan, floor)
        self._draw_doors(plan, floor)
        passed_over = self._read_notes(plan, floor, seed)
        lay_out(plan, floor)
        self._fill_last_room(plan, seed)
        mend(plan)
        rolled = stocking.stock(plan, seed, prose.denizens(self.story))
        plan.guesses.append(
            "The export has no numbers: all Power, Toughness, harm and treasure are guesses. Notes "
            f"decide what they can, and dice stocked {len(rolled)} of the {len(plan.rooms)} rooms "
            "and the wandering monsters."
        )
        plan.guesses += unread(passed_over)
        return plan

    def _draw_rooms(self, plan: Plan, floor: Floor) -> None:
        """A rectangle one cell wide is a corridor, unless a note or the ending is in it."""
        if sum(rect.w * rect.h for rect in self.rects) > MAX_CELLS:
            raise ExportError(f"rects: they cover more than the limit of {MAX_CELLS:,} cells")
        refs = {note.pos.cell: note.ref for note in reversed(self.notes)}
        door_cells = {door.cell for door in self.doors}
        letters = ("".join(it) for n in count(1) for it in product(ascii_uppercase, repeat=n))
        names: set[str] = set()
        for rect in self.rects:
            noted = [refs[cell] for cell in rect.cells if cell in refs and cell not in door_cells]
            number = None
            if min(rect.w, rect.h) > 1 or rect.ending or noted:
                # A room with a note keeps the number that the printed map gives it.
                free = (it for it in noted if it.isdecimal() and len(it) < 5 and it not in names)
                names.add(name := next(free, None) or next(letters))
                number = len(plan.rooms)
                plan.rooms.append(Room(f"room {name}", (rect.x, rect.y), goal=rect.ending))
            for cell in rect.cells:
                if floor.cells.get(cell) is None:
                    floor.cells[cell] = number
        check_room_count(len(plan.rooms))

    def _draw_doors(self, plan: Plan, floor: Floor) -> None:
        for door in self.doors:
            east, south = door.dir.cell
            if abs(east) + abs(south) != 1:
                raise ExportError(f"doors: the one at {door.cell} faces no side")
            if not any(floor.around(door.cell)):
                raise ExportError(f"doors: the one at {door.cell} touches no room or corridor")
            floor.cells.setdefault(door.cell, None)
            if door.type == ENTRANCE:
                floor.entrances.append(door.cell)
            elif door.type == SECRET:
                floor.doors[door.cell] = Door(secret=0)
            elif door.type in BARRED:
                floor.doors[door.cell] = Door(labels=(BARRED[door.type],))
                floor.one_way[door.cell] = (-east, -south)
        if floor.one_way:
            plan.guesses.append("Portcullises and steel doors open only from their far side.")
        if unknown := sorted({door.type for door in self.doors}.difference(KNOWN_TYPES)):
            plan.guesses.append(f"Doors of an unknown type are open: {unknown[:10]}.")

    def _read_notes(self, plan: Plan, floor: Floor, seed: int) -> list[tuple[str, str]]:
        """Returns each sentence that was not understood, with its room."""
        passed_over = []
        locks: list[tuple[int, prose.Lock]] = []
        keys: list[str] = []
        for note in self.notes:
            number = floor.cells.get(note.pos.cell)
            if number is None:
                plan.guesses.append(f"A note that lies in no room is left out: {note.text[:80]}")
                continue
            room = plan.rooms[number]
            room.notes.append(note.text)
            for sentence in prose.sentences(note.text):
                if lock := prose.lock(sentence.lower()):
                    locks.append((number, lock))
                elif not prose.furnish(plan, room, sentence.lower(), keys, seed):
                    passed_over.append((room.name, sentence))
        for number, lock in locks:
            self._lock(plan, floor, number, lock, keys[: lock.keyholes])
            del keys[: lock.keyholes]
        return passed_over

    def _lock(self, plan: Plan, floor: Floor, room: int, lock: prose.Lock, keys: list[str]) -> None:
        name = plan.rooms[room].name
        choices = [
            (door.type != GATE, (-heading[0], -heading[1]) != lock.side, door.cell)
            for door in self.doors
            for heading, other in floor.around(door.cell)
            if floor.cells[other] == room and door.type != ENTRANCE
        ]
        if not choices or all(min(choices)[:2]):
            plan.guesses.append(f"{name} has a note of a locked gate, but no such door.")
            return
        cell, door = min(choices)[-1], Door(tuple(keys), labels=("gate",))
        if len(keys) < lock.keyholes:
            door = door._replace(obstacle=PICKABLE_LOCK)
            plan.guesses.append(f"The gate in {name} lacks a key, so that lock can be picked.")
        floor.doors[cell] = floor.doors.get(cell, OPENING).then(door)

    def _fill_last_room(self, plan: Plan, seed: int) -> None:
        for room in plan.rooms:
            if room.goal:
                hoard = LEGENDARY_HOARD if prose.tells_of_treasure(self.story) else HOARD
                boss = plan.add_as_it_is(stocking.boss(prose.master(self.story), seed))
                room.guess(monster=boss, treasure=room.treasure + hoard)
                room.stocked = True
                plan.guesses.append(f"The last room, {room.name}, holds the {boss} and a hoard.")
