"""Errors that are the user's to mend. The command line prints them without a traceback."""


class UdomError(Exception):
    """Something that was asked for cannot be done; the message says why."""


class RulesError(UdomError, ValueError):
    """A file or an override is wrong; the message names the place and the cause."""


class TooLargeError(UdomError):
    """A game has too many states to solve exactly."""


class GameError(UdomError):
    """A game's own code is at fault: it does not load, or breaks what it declares."""
