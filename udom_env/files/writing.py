"""Writing a YAML file that somebody will go on to edit."""

from pathlib import Path

from udom_env.errors import UdomError


def write_new(path: Path, text: str) -> None:
    """Create the file, with the same bytes on every system. Never replaces one."""
    if path.suffix.lower() == ".json":
        raise UdomError(f"{path}: this will be YAML with comments, so end its name in .yaml")
    try:
        with path.open("xb") as file:
            file.write(text.encode())
    except FileExistsError:
        raise UdomError(f"{path} already exists; choose another name, or delete it") from None
    except OSError as error:
        raise UdomError(f"{path}: {error.strerror}") from None
