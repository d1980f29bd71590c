"""donjon's random dungeon: a grid of cells, with each room's contents in prose."""

from collections.abc import Iterator
from typing import Annotated, Any, TypeVar

from pydantic import BeforeValidator, ConfigDict, FailFast, Field

from udom_env.games.meltingmoor.maps import stocking
from udom_env.games.meltingmoor.maps.plan import OPENING, Cell, Plan, Room
from udom_env.importing import donjon_prose as prose
from udom_env.importing.floor import Floor, lay_out
from udom_env.importing.mending import mend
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


def _values(given: Any) -> Any:
    """donjon keys some of its lists by a letter, a side or a roll, and writes one line bare."""
    if isinstance(given, dict):
        return [given[key] for key in sorted(given)]
    return [given] if isinstance(given, str) else given


T = TypeVar("T")
Several = Annotated[Entries[T], BeforeValidator(_values), Field(default_factory=list)]
Bits = Annotated[int, Field(ge=1)]


class CellBits(Part):
    room: Bits = 2
    corridor: Bits = 4
    room_id: Bits = 0xFFC0
    arch: Bits = 1 << 16
    door: Bits = 1 << 17
    locked: Bits = 1 << 18
    trapped: Bits = 1 << 19
    secret: Bits = 1 << 20
    portcullis: Bits = 1 << 21


class Mark(Part):
    row: Coordinate
    col: Coordinate


class Stair(Mark):
    key: Text = "up"


class Doorway(Mark):
    desc: Text = ""
    trap: Text = ""


class Feature(Part):
    detail: Text = ""
    marks: Several[Mark]


class Detail(Part):
    model_config = ConfigDict(extra="allow")  # so that they can be listed as unread

    monster: Several[Text]
    trap: Several[Text]
    hidden_treasure: Several[Text]
    room_features: Several[Text]


class Contents(Part):
    detail: Detail = Field(default_factory=lambda: Detail.model_validate({}))


class Chamber(Part):
    id: int
    doors: Several[Entries[Doorway]]
    contents: Contents | None = None


class Settings(Part):
    name: Text = "A dungeon"
    bleed: Coordinate = 0  # rows and columns of margin, which the grid has and marks do not count


class Details(Part):
    history: Text = ""


class Donjon(Part):
    cell_bit: CellBits = Field(default_factory=CellBits)
    cells: Entries[Annotated[list[Annotated[int, Field(ge=0)]], FailFast()]]
    rooms: Entries[Chamber | None]
    settings: Settings = Field(default_factory=Settings)
    details: Details = Field(default_factory=Details)
    egress: Several[Mark]
    stairs: Several[Stair]
    corridor_features: Several[Feature]
    wandering_monsters: Several[Text]

    def plan(self, seed: int) -> Plan:
        plan, floor = Plan(self.settings.name, self.details.history), Floor()
        chambers = {chamber.id: chamber for chamber in self.rooms if chamber}
        ids = self._draw_rooms(plan, floor, chambers)
        self._draw_doors(plan, floor, list(chambers.values()))
        self._mark_entrances(plan, floor)
        lay_out(plan, floor)
        mend(plan)
        self._furnish(plan, [chambers[it].contents for it in ids], seed)
        plan.guesses += unread(self._unread(list(chambers.values())))
        return plan

    def _unread(self, chambers: list[Chamber]) -> Iterator[tuple[str, str]]:
        """Each text that has no effect, or not its whole one, and where it is."""
        for chamber in chambers:
            doors = [text for side in chamber.doors for it in side for text in (it.desc, it.trap)]
            texts = list(filter(prose.has_unread_difficulty, doors))
            if detail := chamber.contents and chamber.contents.detail:
                checked = [*detail.trap[:1], *detail.hidden_treasure[:2]]
                texts += [*filter(prose.has_unread_difficulty, checked), *detail.trap[1:]]
                hoards = detail.monster, detail.hidden_treasure
                texts += [lines[-1] for lines in hoards if prose.has_unpriced_treasure(lines)]
                texts += [f"{key}: {it}" for key, it in (detail.model_extra or {}).items()]
                texts += detail.room_features
            yield from ((f"room {chamber.id}", text) for text in texts)
        for text in (feature.detail for feature in self.corridor_features):
            if prose.has_unread_difficulty(text) or not prose.corridor_trap(text):
                yield "a corridor", text

    def _cell(self, mark: Mark) -> Cell:
        return mark.col + self.settings.bleed, mark.row + self.settings.bleed

    def _draw_rooms(self, plan: Plan, floor: Floor, chambers: dict[int, Chamber]) -> list[int]:
        if len({len(row) for row in self.cells}) > 1:
            raise ExportError("cells: the rows are not all of one length")
        if sum(map(len, self.cells)) > MAX_CELLS:
            raise ExportError(f"cells: there are more than the limit of {MAX_CELLS:,}")
        bits = self.cell_bit
        passable = bits.corridor | bits.arch | bits.door
        passable |= bits.locked | bits.trapped | bits.secret | bits.portcullis
        lowest_bit = bits.room_id & -bits.room_id
        owners = {
            (col, row): (cell & bits.room_id) // lowest_bit if cell & bits.room else 0
            for row, cells in enumerate(self.cells)
            for col, cell in enumerate(cells)
            if cell & (bits.room | passable)
        }
        corners = {owner: cell for cell, owner in reversed(owners.items()) if owner}
        check_room_count(len(corners))
        if strays := corners.keys() ^ chambers.keys():
            raise ExportError(f"room {min(strays)} is in only one of 'rooms' and 'cells'")
        numbers = {owner: number for number, owner in enumerate(sorted(corners))}
        plan.rooms = [Room(f"room {owner}", corners[owner]) for owner in numbers]
        floor.cells = {cell: numbers.get(owner) for cell, owner in owners.items()}
        return list(numbers)

    def _draw_doors(self, plan: Plan, floor: Floor, chambers: list[Chamber]) -> None:
        listed = {self._cell(it): it for room in chambers for side in room.doors for it in side}
        if strays := listed.keys() - floor.cells.keys():
            stray = listed[min(strays)]
            raise ExportError(f"the door at row {stray.row}, col {stray.col} is not in 'cells'")
        kinds = ("locked", "trapped", "secret", "portcullis")
        for col, row in (cell for cell, room in floor.cells.items() if room is None):
            flags = [kind for kind in kinds if self.cells[row][col] & getattr(self.cell_bit, kind)]
            told = listed.get((col, row))
            door = prose.door(flags, told.desc if told else "", told.trap if told else "")
            if door != OPENING:
                floor.doors[col, row] = door
        for feature in self.corridor_features:
            if not (trap := prose.corridor_trap(feature.detail)):
                continue
            for cell in map(self._cell, feature.marks):
                if cell in floor.cells and floor.cells[cell] is None:
                    floor.doors[cell] = floor.doors.get(cell, OPENING).then(trap)
        if floor.doors:
            plan.guesses.append(
                "Locked and trapped doors, portcullises and traps in corridors are obstacles at "
                "doors. Stuck doors are open. Of the ways between two rooms, the easiest is kept."
            )

    def _mark_entrances(self, plan: Plan, floor: Floor) -> None:
        ways_in = [*self.egress, *(stair for stair in self.stairs if stair.key == "up")]
        cells = map(self._cell, ways_in or self.stairs)
        floor.entrances = [cell for cell in cells if cell in floor.cells]
        if self.stairs and not ways_in:
            plan.guesses.append("The stairs down are the only way in.")
        elif self.stairs:
            plan.guesses.append("Stairs up are entrances, and stairs down lead nowhere.")

    def _furnish(self, plan: Plan, contents: list[Contents | None], seed: int) -> None:
        details = {number: it.detail for number, it in enumerate(contents) if it}
        lairs = [it.monster[0] for it in details.values() if it.monster]
        hoards = [prose.gold(it.monster + it.hidden_treasure) for it in details.values()]
        scale = prose.Scale(lairs + self.wandering_monsters, hoards, seed)
        ranks = stocking.depths(plan)
        for (number, detail), gold in zip(details.items(), hoards, strict=True):
            room = plan.rooms[number]
            # An empty room is meant to be so, unless the whole map has nothing to win.
            room.stocked = any(hoards) or bool(detail.monster or detail.trap)
            room.treasure = scale.pouches(gold)
            room.notes = [*detail.room_features, *detail.monster[:1], *detail.trap]
            room.notes += detail.hidden_treasure[:1]
            if gold:
                room.notes.append(f"Worth about {gold:,} gp")
            if detail.monster:
                monster, room.feat = scale.monster(detail.monster[0], ranks[number])
                room.monster = plan.add_as_it_is(monster)
            if detail.trap:
                room.trap = prose.trap(detail.trap[0])
            if detail.hidden_treasure and gold:
                room.obstacle = prose.chest(detail.hidden_treasure)
        plan.wanderers = [
            plan.add_as_it_is(scale.monster(it, 0)[0]) for it in self.wandering_monsters
        ]
        plan.guesses += scale.guesses()
        if not self.wandering_monsters:
            plan.guesses.append("The export has no wandering monsters, so they are made up.")
        if rolled := stocking.stock(plan, seed):
            plan.guesses.append(
                f"Dice stocked the {len(rolled)} rooms that the export leaves bare."
            )
