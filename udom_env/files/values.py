"""Reading the values that `--vary` gives a key: `8..16`, `0..1:0.25`, `1/6,1/3`, `[],[flee]`."""

import re
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction

from udom_env.errors import RulesError
from udom_env.files.numbers import check_separator

MAX_VALUES = 1_000
_DECIMAL = r"[+-]?(?:\d{1,15}(?:\.\d{1,15})?|\.\d{1,15})(?:[eE][+-]?\d{1,2})?"
_NUMBER = re.compile(rf"({_DECIMAL})\s*(?:(%)|(?:/|-?in-?)\s*({_DECIMAL}))?")
_RANGE = re.compile(r"([-+.\d].*?)\.\.(.*?)(?::(.*))?")
_GROUPED = re.compile(r"(?<![\w.])[1-9][0-9]{0,2},([0-9]{3})(?![\w/])")  # as in 1,000
# A quote opens a string only where a value starts, so that "baron's guard" needs none.
_TOKEN = re.compile(r"""(?<![^\[{,:])\s*(?:"(?:\\.|[^"\\])*"|'(?:''|[^'])*')|.""", re.DOTALL)


def parse_number(text: str) -> Fraction | None:
    """0.25, 1/4, 25% or 1 in 4. None for anything else."""
    if not (parts := _NUMBER.fullmatch(text.strip())):
        return None
    above, is_percent, below = parts.groups()
    divisor = Fraction(100 if is_percent else below or 1)
    return Fraction(above) / divisor if divisor else None


def parse_variations(variations: Iterable[str]) -> dict[str, str]:
    """Each key with its values, still as text, from texts of the form key.path=values."""
    listings: dict[str, str] = {}
    for variation in variations:
        key, equals, listing = (part.strip() for part in variation.partition("="))
        if not (key and equals and listing):
            raise RulesError(f"--vary {variation!r} must have the form key.path=values")
        if key in listings:
            raise RulesError(f"--vary {key} is given twice; list all its values in one")
        _check_commas(key, listing)
        listings[key] = listing
    return listings


def _check_commas(key: str, listing: str) -> None:
    """A comma may part values or thousands. 50,100,200 is a list, since it is in order."""
    numbers = [it for it in map(parse_number, listing.split(",")) if it is not None]
    in_order = numbers in (sorted(numbers), sorted(numbers, reverse=True))
    for found in _GROUPED.finditer(listing):
        if found[1].startswith("0") or not in_order:
            raise RulesError(
                f"--vary {key}: {found[0]} could be one number or two; write "
                f"{found[0].replace(',', '')}, or put a space after the comma"
            )


def parse_values(listing: str) -> list[str]:
    """Each value once, as YAML, in the order given."""
    values: dict[str, None] = {}
    for item in _items(listing):
        if not item:
            raise RulesError("a value is empty; write null for a rule that should be left empty")
        ends = _RANGE.fullmatch(item)
        values.update(dict.fromkeys(_spelled_out(*ends.groups()) if ends else [item]))
        _check_count(len(values))
    return list(values)


def _items(listing: str) -> list[str]:
    """Split at the commas that are outside brackets and quotes."""
    items, depth = [""], 0
    for token in _TOKEN.findall(listing):
        depth += (token in ("[", "{")) - (token in ("]", "}"))
        if token == "," and not depth:
            items.append("")
        else:
            items[-1] += token
    if depth:
        raise RulesError("the brackets do not match")
    return [item.strip() for item in items]


def _spelled_out(first: str, last: str, stride: str | None) -> list[str]:
    start, stop, step = map(parse_number, (first, last, "1" if stride is None else stride))
    if start is None or stop is None or not step:
        raise RulesError("a range is FIRST..LAST or FIRST..LAST:STEP, such as 8..16 or 0..1:0.25")
    try:
        for part in (first, last, stride or ""):
            check_separator(part)
    except ValueError as error:
        raise RulesError(str(error)) from None
    written = first + last + (stride or "")
    if stride is None and ((stop - start).denominator != 1 or "%" in written):
        raise RulesError(f"the range needs a step, as in {first}..{last}:STEP")
    if step < 0 < stop - start:
        raise RulesError(f"a step of {stride} leads away from {last}")
    step = abs(step) if stop >= start else -abs(step)
    count = (stop - start) // step + 1
    _check_count(count)
    return [_in_the_style_of(written, start + index * step) for index in range(count)]


def _in_the_style_of(written: str, value: Fraction) -> str:
    if "/" in written or "in" in written:
        return str(value)
    scale, unit = (100, "%") if "%" in written else (1, "")
    return f"{Decimal(value.numerator * scale) / value.denominator:f}{unit}"


def _check_count(count: int) -> None:
    if count > MAX_VALUES:
        raise RulesError(f"{count:,} values are more than the limit of {MAX_VALUES:,} for one key")
