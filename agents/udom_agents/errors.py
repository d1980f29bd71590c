"""What the user can mend. Each message names the cause."""

from udom_env import UdomError


class AgentError(UdomError):
    """An agent cannot be loaded, or does not fit the rules."""


class CodeNotFoundError(UdomError):
    """A file, a module or a name in it does not exist."""


class RunError(UdomError):
    """A training run cannot be started, read or continued."""


class SweepError(UdomError):
    """A sweep's grid, target or folder is wrong."""


class BenchmarkError(UdomError):
    """A suite cannot be run as it was asked for."""
