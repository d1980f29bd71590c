"""`udom odds`."""


def odds() -> None:
    """Not built yet."""
    raise NotImplementedError
