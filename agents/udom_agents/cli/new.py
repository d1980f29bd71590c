"""`udom new`."""


def new() -> None:
    """Not built yet."""
    raise NotImplementedError
