"""Keeping what a language model said, whether or not the command gets to its end."""

import shutil
import sys
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from udom_agents.report.printable import printable

if TYPE_CHECKING:
    from udom_agents.evaluation.transcripts import Transcript

TRANSCRIPTS = Path("transcripts")
TranscriptsOption = Annotated[
    Path, typer.Option(metavar="DIR", help="Where a language model's transcript is written.")
]


def keep_transcript(transcript: "Transcript | None", folder: Path) -> None:
    if transcript:
        print(printable(f"The transcript is in {transcript.save_in(folder)}"), file=sys.stderr)


@contextmanager
def replies_kept(folder: Path) -> Iterator[None]:
    """Replies are logged in `folder` until the block ends well, having saved their transcripts."""
    from udom_agents.players.reply_log import logging_replies

    log = folder / f"unfinished-{time.strftime('%Y%m%d-%H%M%S')}-{uuid.uuid4().hex[:4]}"
    is_new = not folder.exists()
    try:
        with logging_replies(log):
            yield
    except BaseException:
        if log.exists():
            print(printable(f"The model's replies so far are in {log}"), file=sys.stderr)
        raise
    if log.exists():
        shutil.rmtree(log)
        if is_new and not any(folder.iterdir()):
            folder.rmdir()
