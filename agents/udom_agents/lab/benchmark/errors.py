"""What the user can mend."""

from udom_env import UdomError


class BenchmarkError(UdomError):
    """A suite cannot be run as it was asked for."""
