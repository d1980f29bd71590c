"""`udom schema`."""


def schema() -> None:
    """Not built yet."""
    raise NotImplementedError
