"""What can go wrong with a run."""

from udom_env import UdomError


class RunError(UdomError):
    """A training run cannot be started, read or continued."""
