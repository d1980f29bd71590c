"""`udom check`."""


def check() -> None:
    """Not built yet."""
    raise NotImplementedError
