"""`udom watch`."""


def watch() -> None:
    """Not built yet."""
    raise NotImplementedError
