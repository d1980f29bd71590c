"""Keeping text from a user's file from acting on a terminal."""

import re

# The last two ranges would reverse the text around them.
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    return _CONTROL_CHARACTERS.sub(lambda match: repr(match.group())[1:-1], text)
