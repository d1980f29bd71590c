"""What the descriptions of both export formats are built from."""

import textwrap
import unicodedata
from collections.abc import Iterable
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, FailFast, Field, model_validator

from udom_env.errors import UdomError
from udom_env.games.meltingmoor.limits import MAX_ROOMS

MAX_CELLS = 250_000
MAX_ENTRIES = 5_000
MAX_TEXT = 5_000  # characters that are read of any one text
MAX_LABEL = 80
MAX_UNREAD = 500  # texts that are listed
UNREAD = "Not understood"
_JOINERS = "\u200c\u200d"  # not printable, but part of Persian words and of some emoji


class ExportError(UdomError):
    """An export makes no dungeon. Whoever knows the file's name puts it in front."""


def _one_line(text: str) -> str:
    letters = unicodedata.normalize("NFC", text[:MAX_TEXT])
    kept = (it if it.isprintable() or it in _JOINERS else " " for it in letters)
    return " ".join("".join(kept).split())


def label(text: str) -> str:
    """Text from an export, cut to the length of a name."""
    return textwrap.shorten(text, MAX_LABEL, placeholder="")


def unread(placed_texts: Iterable[tuple[str, str]]) -> list[str]:
    """A guess for each text that the importer could not put to use, given with its place."""
    guesses = dict.fromkeys(
        f"{UNREAD}, in {place}: {textwrap.shorten(_one_line(text), 2 * MAX_LABEL)}"
        for place, text in placed_texts
        if text
    )
    shown = list(guesses)[:MAX_UNREAD]
    if more := len(guesses) - len(shown):
        shown.append(f"{UNREAD}: {more:,} more texts.")
    return shown


def check_room_count(rooms: int) -> None:
    if not 0 < rooms <= MAX_ROOMS:
        raise ExportError(f"the map has {rooms:,} rooms, and a dungeon has 1 to {MAX_ROOMS}")


T = TypeVar("T")
Text = Annotated[str, AfterValidator(_one_line)]
Coordinate = Annotated[int, Field(ge=-MAX_CELLS, le=MAX_CELLS)]
Entries = Annotated[list[T], Field(max_length=MAX_ENTRIES), FailFast()]


class Part(BaseModel):
    """An object in an export. Keys that are unknown or blank are passed over."""

    model_config = ConfigDict(allow_inf_nan=False, coerce_numbers_to_str=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, value: Any) -> Any:
        if not isinstance(value, dict):
            raise ValueError("must be a JSON object")
        return {key: entry for key, entry in value.items() if entry not in (None, "", [], {})}
