"""`udom list`."""


def list_() -> None:
    """Not built yet."""
    raise NotImplementedError
