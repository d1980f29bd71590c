"""The error of a sweep that cannot be run as it was asked for."""

from udom_env import UdomError


class SweepError(UdomError):
    """The grid, the target or the folder is wrong; the message says which, and why."""
