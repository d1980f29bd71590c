"""Arguments that say where a command's jobs run."""

from typing import Annotated

import typer

JobsOption = Annotated[
    int, typer.Option("--jobs", min=1, help="Jobs to work on at once, on this machine.")
]
RayOption = Annotated[
    str | None,
    typer.Option(
        "--ray",
        metavar="ADDRESS",
        help="Run the jobs on this Ray cluster instead, as in 127.0.0.1:6379.",
    ),
]
