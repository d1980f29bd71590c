"""`udom import`."""


def import_() -> None:
    """Not built yet."""
    raise NotImplementedError
