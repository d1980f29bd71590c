"""Writing files without losing what was there."""

import os
from pathlib import Path

from udom_env.errors import UdomError


def write_new(path: Path, text: str) -> None:
    """Create a YAML file for somebody to edit, with the same bytes on every system."""
    if path.suffix.lower() == ".json":
        raise UdomError(f"{path}: this will be YAML with comments, so end its name in .yaml")
    try:
        with path.open("xb") as file:
            file.write(text.encode())
    except FileExistsError:
        raise UdomError(f"{path} already exists; choose another name, or delete it") from None
    except OSError as error:
        raise UdomError(f"{path}: {error.strerror}") from None


def write_whole(path: Path, content: bytes) -> None:
    """Replace the file in one rename, so that a kill leaves the old one or the new."""
    partial = path.with_name(f".{path.name}.partial")
    partial.unlink(missing_ok=True)  # in a stranger's folder it could be a link to another file
    with partial.open("xb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    partial.replace(path)
