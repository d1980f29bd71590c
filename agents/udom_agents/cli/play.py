"""`udom play`."""


def play() -> None:
    """Not built yet."""
    raise NotImplementedError
