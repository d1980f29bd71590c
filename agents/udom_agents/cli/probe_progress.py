"""What a probe is doing, how long it may still take, and its findings as they come."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from rich.status import Status
from rich.text import Text

from udom_agents.cli.terminal import console
from udom_agents.lab.probe.probing import Checked
from udom_agents.lab.progress import listening
from udom_agents.report.printable import printable

_SECONDS_A_LINE = 30  # where there is no terminal to redraw; a quicker probe says nothing
_QUIET_SECONDS = 5
_ENOUGH_TO_TELL = 0.02  # of a training, from which the time for the rest is told
_WITH_REFINING = 1.2  # the first training, against that of the default learner


class ProbeProgress:
    def __init__(self, status: Status) -> None:
        self._status, self._terminal = status, status.console
        self._began = self._said = time.monotonic()
        self._first_part: tuple[float, int] | None = None  # when it began, and how many were kept
        self._trained, self._training_began = 0.0, 0.0

    def training(self, share: float) -> None:
        """Only the first training is shown so: the others are within parts."""
        self._trained += share
        self._training_began = self._training_began or time.monotonic()
        if self._first_part is None and self._trained > _ENOUGH_TO_TELL:
            done = min(self._trained / _WITH_REFINING, 0.95)
            left = (time.monotonic() - self._training_began) * (1 - done) / done
            self.show(f"Training the strong player ({_time_left(left)} for that)")

    def working(self, doing: str, done: int, known: int) -> None:
        began, kept = self._first_part = self._first_part or (time.monotonic(), done)
        text = f"{doing} ({done + 1} of {known}"
        if done - kept > (known - kept) / 3:  # the first parts are the slowest, and compile
            text += f", {_time_left((time.monotonic() - began) / (done - kept) * (known - done))}"
        self.show(f"{text})")

    def finished(self, result: object) -> None:
        if isinstance(result, Checked) and time.monotonic() - self._began > _QUIET_SECONDS:
            for check in (it for it in result.checks if it.status == "found"):
                self._say(f"Found {check.kind}: {check.sentence}")

    def show(self, text: str) -> None:
        self._status.update(Text(printable(text)))
        if not self._terminal.is_interactive and time.monotonic() - self._said > _SECONDS_A_LINE:
            self._said = time.monotonic()
            self._say(text)

    def _say(self, text: str) -> None:
        self._terminal.print(Text(printable(text)), soft_wrap=True)


def _time_left(seconds: float) -> str:
    return f"about {seconds / 60:.0f} min left" if seconds > 90 else f"about {seconds:.0f} s left"


@contextmanager
def probe_progress() -> Iterator[ProbeProgress]:
    with console(stderr=True).status("Solving the game") as status:
        progress = ProbeProgress(status)
        with listening(progress.training):
            yield progress
