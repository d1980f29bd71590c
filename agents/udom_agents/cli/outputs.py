"""Files that a command is told to write."""

import tempfile
from pathlib import Path
from typing import Annotated

import typer

from udom_env import UdomError

ForceOption = Annotated[bool, typer.Option("--force", help="Replace a file that is already there.")]
GifOption = Annotated[
    Path | None, typer.Option(metavar="FILE.gif", help="Record the game, instead of telling it.")
]


def check_output(path: Path | None, force: bool, *suffixes: str) -> None:
    """Refuse before the work is done, not after."""
    if path is None:
        return
    if path.suffix.lower() not in suffixes:
        raise UdomError(f"{path}: end the name in {' or '.join(suffixes)}")
    if path.is_dir():
        raise UdomError(f"{path} is a folder; choose another name")
    if path.exists() and not force:
        raise UdomError(f"{path} already exists; choose another name, or add --force")
    try:
        tempfile.TemporaryFile(dir=path.parent).close()
    except OSError as error:
        raise UdomError(f"cannot write in {path.parent}: {error.strerror}") from None
