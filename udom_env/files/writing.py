"""Writing files whole or not at all, and without losing what was there."""

import os
import shutil
from pathlib import Path

from udom_env.errors import UdomError


def write_new(path: Path, text: str) -> None:
    """Create a YAML file for somebody to edit, with the same bytes on every system."""
    if path.suffix.lower() == ".json":
        raise UdomError(f"{path}: this will be YAML with comments, so end its name in .yaml")
    if os.path.lexists(path):
        raise UdomError(f"{path} already exists; choose another name, or delete it")
    try:
        write_whole(path, text.encode())
    except OSError as error:
        raise UdomError(f"{path}: {error.strerror}") from None


def write_whole(path: Path, content: bytes) -> None:
    """Replace the file in one rename, so that a kill or a full disk leaves the old one."""
    partial = path.with_name(f".{path.name}.partial")
    try:
        partial.unlink(missing_ok=True)  # in a stranger's folder it could be a link to another file
        with partial.open("xb") as file:
            if path.is_file():
                shutil.copymode(path, partial)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        if partial.exists():
            partial.unlink()
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None


def is_partial(path: Path) -> bool:
    """Whether this is what a kill in the middle of `write_whole` leaves."""
    return path.name.startswith(".") and path.suffix == ".partial"
