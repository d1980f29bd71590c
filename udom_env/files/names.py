"""Matching names as people type them."""

import difflib
import unicodedata
from collections.abc import Iterable

# East Asian keyboards type letters and digits at double width.
NARROW = {0xFEE0 + code: code for code in range(ord("!"), ord("~") + 1)}


def fold(name: str) -> str:
    """The form in which two spellings are equal: no case, one width, one space, one accent."""
    return " ".join(unicodedata.normalize("NFC", name).translate(NARROW).casefold().split())


def suggest(name: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown name: the nearest one, or else a few that exist."""
    spellings = {fold(other): other for other in known}
    if nearest := difflib.get_close_matches(fold(name)[:200], spellings, n=1):
        return f"did you mean {spellings[nearest[0]]!r}?"
    names = list(spellings.values())
    if not names:
        return "there are none"
    return "choose from " + ", ".join(names[:20]) + (", ..." if len(names) > 20 else "")


def misspelt_key(key: str, known: Iterable[str]) -> str | None:
    """Stricter than `suggest`, since an unknown key is as often a wish as a slip."""
    word = key[:200].replace("-", "_").replace(" ", "_")
    likeness = {it: difflib.SequenceMatcher(None, word, it).ratio() for it in known}
    for it in sorted(likeness, key=likeness.__getitem__, reverse=True):
        if sorted(word) == sorted(it) or likeness[it] >= (0.8 if word[:1] == it[0] else 0.85):
            return it
    return None


def counted(count: int, noun: str) -> str:
    if count == 1:
        return f"1 {noun}"
    return f"{count} {noun}{'es' if noun.endswith('ch') else 's'}"
