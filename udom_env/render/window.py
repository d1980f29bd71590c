"""A window for `render_mode="human"`."""

import os
from typing import Any

from udom_env.compile.records import Array


class Window:
    """It opens at the first frame. A copy starts closed, so environments can still be pickled."""

    def __init__(self, title: str) -> None:
        self._title = title
        self._window: Any = None
        self._clock: Any = None
        self._dismissed = False

    def __reduce__(self) -> tuple[Any, ...]:
        return Window, (self._title,)

    def show(self, frame: Array, fps: float = 0) -> None:
        """Wait for the frame's turn, if there is a rate. Once a person closes it, do nothing."""
        if self._dismissed:
            return
        os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
        os.environ.setdefault("SDL_NO_SIGNAL_HANDLERS", "1")  # or SDL swallows SIGTERM
        import pygame

        size = frame.shape[1], frame.shape[0]
        if self._window is None:
            pygame.display.init()
            self._window, self._clock = pygame.Window(self._title, size), pygame.time.Clock()
        self._clock.tick(fps)
        picture = pygame.image.frombytes(frame.tobytes(), size, "RGB")
        self._window.get_surface().blit(picture, (0, 0))
        self._window.flip()
        for event in pygame.event.get():
            if event.type == pygame.WINDOWCLOSE and event.window is self._window:
                self.close()
                self._dismissed = True
            elif event.type == pygame.WINDOWCLOSE and event.window is not None:
                pygame.event.post(event)  # another environment's

    def close(self) -> None:
        if self._window is not None:
            self._window.destroy()
        self._window, self._dismissed = None, False
