"""`udom map`."""


def map_() -> None:
    """Not built yet."""
    raise NotImplementedError
