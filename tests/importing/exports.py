"""Small exports in both formats, drawn as text.

A letter or digit is a room's floor, `.` is a corridor, and other marks are doors.
"""

from collections import defaultdict


def cells_of(picture):
    lines = picture.strip("\n").splitlines()
    return {(x, y): it for y, line in enumerate(lines) for x, it in enumerate(line) if it != " "}


WATABOU_DOORS = {"+": 1, "@": 3, "#": 4, "=": 5, "$": 6, "%": 7, ">": 8}


def watabou(picture, notes=(), story=""):
    """Doors face east or south. Z is the last room. `notes` maps rooms to their text."""
    cells, rooms, rects, doors = cells_of(picture), defaultdict(list), [], []
    for (x, y), mark in cells.items():
        if mark.isalpha():
            rooms[mark].append((x, y))
            continue
        rects.append({"x": x, "y": y, "w": 1, "h": 1})
        if mark in WATABOU_DOORS:
            east = int((x + 1, y) in cells or (x - 1, y) in cells)
            facing = {"x": east, "y": 1 - east}
            doors.append({"x": x, "y": y, "dir": facing, "type": WATABOU_DOORS[mark]})
    for mark, floor in sorted(rooms.items(), reverse=True):
        (x, y), (right, bottom) = min(floor), max(floor)
        rect = {"x": x, "y": y, "w": right - x + 1, "h": bottom - y + 1}
        rects.insert(0, rect | {"ending": True} if mark == "Z" else rect)
    placed = [
        {"text": text, "ref": str(ref), "pos": {"x": x + 0.5, "y": y + 0.5}}
        for ref, (mark, text) in enumerate(dict(notes).items(), 1)
        for x, y in rooms[mark][:1]
    ]
    return {"title": "The Old Ice Cellar", "story": story, "rects": rects, "doors": doors} | {
        "notes": placed
    }


DONJON_DOORS = {
    "+": (1 << 17, "Stuck Oak Door (DC 15 to break; 10 hp)"),
    "=": (1 << 18, "Locked Iron Door (DC 25 to open, DC 20 to break; 60 hp)"),
    "!": (1 << 19, "Trapped and Unlocked Stone Door (60 hp)"),
    "$": (1 << 20, "Secret (DC 20 to find) Unlocked Oak Door (10 hp)"),
    "&": (1 << 20, "Secret (DC 15 to find) Locked Oak Door (DC 15 to open)"),
    "#": (1 << 21, "Iron Portcullis (DC 20 to lift)"),
}


def donjon(picture, contents=(), bleed=0, **more):
    """`@` is a way out and `^` a pit in a corridor. `contents` maps room numbers to details."""
    cells = cells_of(picture)
    width, height = (max(cell[axis] for cell in cells) + 1 + 2 * bleed for axis in (0, 1))
    grid = [[0] * width for _ in range(height)]
    rooms = {int(mark): {"id": int(mark), "doors": {}} for mark in cells.values() if mark.isdigit()}
    marks = defaultdict(list)
    for (x, y), mark in cells.items():
        flag, description = DONJON_DOORS.get(mark, (0, None))
        grid[y + bleed][x + bleed] = 2 | int(mark) << 6 if mark.isdigit() else 4 | flag
        marks[mark].append({"col": x, "row": y})
        sides = {"west": (x + 1, y), "east": (x - 1, y), "north": (x, y + 1), "south": (x, y - 1)}
        for side, cell in sides.items():
            if description and cells.get(cell, "").isdigit():
                door = {"col": x, "row": y, "desc": description}
                if mark == "!":
                    door["trap"] = "Dart: DC 10 to find, DC 20 to disable;\n 6d10 damage"
                rooms[int(cells[cell])]["doors"].setdefault(side, []).append(door)
    for number, detail in dict(contents).items():
        rooms[number]["contents"] = {"detail": detail}
    return {
        "cells": grid,
        "rooms": [None, *(rooms[number] for number in sorted(rooms))],
        "settings": {"name": "The Deep Larder", "bleed": bleed},
        "egress": marks["@"],
        "corridor_features": {"a": {"detail": "Spiked Pit Trap", "marks": marks["^"]}},
    } | more
