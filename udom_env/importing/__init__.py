"""Turning the JSON exports of dungeon generators into Delve files."""

import os
from pathlib import Path
from typing import NamedTuple

from udom_env.core.ruleset import Ruleset, load_rules
from udom_env.errors import RulesError, UdomError
from udom_env.files.document import Document, KeyPath, parse_document
from udom_env.files.fields import validate
from udom_env.files.reading import read_json
from udom_env.games.meltingmoor.maps.rules_text import rules_text
from udom_env.importing.donjon import Donjon
from udom_env.importing.parts import ExportError, check_room_count
from udom_env.importing.watabou import Watabou

__all__ = ["Imported", "import_dungeon"]

MAX_MEGABYTES = 8
# By a key that only that format has.
_FORMATS: dict[str, tuple[str, type[Watabou | Donjon]]] = {
    "rects": ("Watabou's One Page Dungeon", Watabou),
    "cells": ("donjon", Donjon),
}


class Imported(NamedTuple):
    title: str
    generator: str
    text: str  # the rules file
    rules: Ruleset
    guesses: tuple[str, ...]


def import_dungeon(file: str | os.PathLike[str], seed: int = 0) -> Imported:
    """Read a Watabou or donjon export. The same export and seed give the same text anywhere."""
    data = read_json(Path(file), MAX_MEGABYTES)
    known = [it for key, it in _FORMATS.items() if isinstance(data, dict) and key in data]
    if not known:
        raise UdomError(
            f"{file}: not an export of Watabou's One Page Dungeon (which has 'rects') or of "
            "donjon's dungeon generator (which has 'cells')"
        )
    generator, layout = known[0]
    export: Watabou | Donjon = validate(layout, _Export(data, str(file)))
    try:
        plan = export.plan(seed)
        check_room_count(len(plan.rooms))
        text = rules_text(plan, f"Imported from {generator}, with seed {seed}.")
        rules = load_rules(parse_document(text, "its rules").data)
    except (ExportError, RulesError) as error:
        raise UdomError(f"{file}: {error}") from None
    return Imported(plan.title, generator, text, rules, tuple(plan.guesses))


class _Export(Document):
    """Exports are often one long line, so a fault is placed by its entry."""

    def place(self, path: KeyPath) -> str:
        entry = next((part + 1 for part in path if isinstance(part, int)), None)
        return f"{self.source}, entry {entry} of {path[0]}" if entry else self.source
