"""Numbers as people write them: `1e6`, `25%`, `1 in 4`, or with a typeset minus."""

import math
import re
import reprlib
import unicodedata
from fractions import Fraction
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, PlainSerializer, PlainValidator

from udom_env.files.names import NARROW, fold

MAX_RATIO_LENGTH = 100
_RATIO = re.compile(r"(.+?)\s*(?:[/\u2044]|-?in-?)\s*(.+)")
_POWER_OF_TEN = re.compile(r"[0-9]{1,9}(\.[0-9]{1,9})?[eE]\+?0?[0-9]")  # as in steps: 1e7
_THOUSANDS = re.compile(r"[+-]?[1-9][0-9]{0,2}\.[0-9]{2}0")  # a fraction would drop the last 0
_PLAIN_NUMERALS = NARROW | str.maketrans("\N{MINUS SIGN}\N{EN DASH}", "--")


def _numeric(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError(f"must be a number, not {value}")
    if not isinstance(value, str):
        return value
    text = value.translate(_PLAIN_NUMERALS)  # modifiers get pasted from typeset books
    check_separator(text)
    return float(text) if _POWER_OF_TEN.fullmatch(text) else text


def check_separator(text: str) -> None:
    """Much of the world writes a thousand as 1.000."""
    if _THOUSANDS.fullmatch(text := text.strip()):
        meanings = f"{text.replace('.', '')} or {text.rstrip('0').rstrip('.')}"
        raise ValueError(f"{text} could mean {meanings}; write one of those")


def _weight(value: Any) -> Fraction:
    check_separator(fold(str(value)))
    return _ratio(value)


def _ratio(value: Any) -> Fraction:
    """A number of 0 or more, written as 0.25, 1/4, 25% or 1 in 4."""
    text = fold(str(value))
    if len(text) > MAX_RATIO_LENGTH:
        raise ValueError(f"has too many digits: {reprlib.repr(value)}")
    if len(text) == 1:  # word processors turn 1/4 into one character
        text = unicodedata.normalize("NFKC", text)
    if parts := _RATIO.fullmatch(text):
        above, below = parts.groups()
    else:
        above, below = (text[:-1], "100") if text.endswith("%") else (text, "1")
    try:
        ratio = _decimal(above) / _decimal(below)
    except (ValueError, ZeroDivisionError):
        forms = "a number such as 0.25, 1/4, 25% or 1 in 4"
        raise ValueError(f"must be {forms}, not {reprlib.repr(value)}") from None
    if ratio < 0:
        raise ValueError(f"must be at least 0, not {value}")
    if len(str(ratio)) > MAX_RATIO_LENGTH:  # `to_dict` writes it so, and must be read back
        raise ValueError(f"is too large or too small to hold exactly: {value}")
    return ratio


def _decimal(text: str) -> Fraction:
    # Through float, because Fraction would write out every digit of 1e999999999.
    if not math.isfinite(number := float(text)):
        raise ValueError(text)
    return Fraction(text if text.isdigit() else repr(number))


def _chance(value: Any) -> Fraction:
    if (chance := _ratio(value)) > 1:
        raise ValueError(f"a chance must be at most 1 (or 100%), not {value}")
    return chance


def _ratio_text(ratio: Fraction) -> int | str:
    return ratio.numerator if ratio.denominator == 1 else str(ratio)


AsNumber = BeforeValidator(_numeric)
AsWeight, AsChance = PlainValidator(_weight), PlainValidator(_chance)

Whole = Annotated[int, AsNumber]
Number = Annotated[float, AsNumber, AfterValidator(lambda x: x + 0.0)]  # no -0.0
Weight = Annotated[Fraction, AsWeight, PlainSerializer(_ratio_text)]
Chance = Annotated[Fraction, AsChance, PlainSerializer(_ratio_text)]
