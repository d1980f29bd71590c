"""A moment of a game as one picture, always of the same size."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from PIL import Image

from udom_env.core.display import Board, Place
from udom_env.core.ruleset import Ruleset
from udom_env.render import colours, panel
from udom_env.render.letters import amount
from udom_env.render.moment import Moment
from udom_env.render.paint import fitted, paint, text_width
from udom_env.render.picture_map import Floor, Look, Scale
from udom_env.render.plan import DOWN, Plan, growing_plan, plan_of
from udom_env.render.shapes import Box, Label, Shape, disc, moved

WIDTH, HEIGHT = 976, 560  # multiples of 16, as video codecs like

_SIDE, _HEAD, _FOOT, _PAD = 304, 48, 52, 16
_PANE = (WIDTH - _SIDE, HEIGHT - _HEAD - _FOOT)
_RIM = 14  # round the map, for the signs on its rooms' corners
_MOST_FOR_GAUGES = 270
_AIRING = 20  # at most
_INSET = (132, 104)
_USUAL = Scale(136, 11, 3, 28)
_SCALES = (Scale(176, 13, 5, 44), _USUAL, Scale(108, 10, 2, 24))
_LOOKS = {
    "here": Look(colours.PARTY, colours.PARTY, 1, colours.CARD, colours.CARD, colours.PARTY_TINT),
    "explored": Look(colours.PARTY_TINT, colours.PARTY, 1, colours.INK, colours.SOFT_INK),
    "open": Look(colours.CARD, colours.OPEN, 3, colours.INK, colours.SOFT_INK),
    None: Look(colours.PAPER, colours.RULE, 1, colours.SOFT_INK, colours.FAINT_INK),
}


def draw_frame(rules: Ruleset, moment: Moment) -> Image.Image:
    image = Image.new("RGB", (WIDTH, HEIGHT), colours.PAPER)
    if moment.known:
        image.paste(_known_ground(moment.known).view(moment), (0, _HEAD))
    elif _has_map(rules):
        image.paste(_ground_of(rules).view(moment), (0, _HEAD))
    paint(image, _surround(rules, moment))
    return image


def _has_map(rules: Ruleset) -> bool:
    return rules.hidden or len(rules.places) > 1


def _surround(rules: Ruleset, moment: Moment) -> Iterator[Shape]:
    """With no map, the gauges take its place, and the story has more room."""
    left = _PANE[0] if _has_map(rules) else WIDTH // 2
    width, top = WIDTH - left - 2 * _PAD, _HEAD + _PAD
    yield Box(left, _HEAD, WIDTH - left, HEIGHT - _HEAD, colours.CARD)
    yield Box(left, _HEAD, 1, HEIGHT - _HEAD, colours.RULE)
    yield from _heading(rules, moment)
    yield Box(0, HEIGHT - _FOOT, left, 1, colours.RULE)
    situation = panel.paragraph(moment.situation, left - 2 * _PAD, 2)
    yield from moved(situation.shapes, _PAD, HEIGHT - (_FOOT + situation.height) // 2 + 3)
    if _has_map(rules):
        standing = panel.standing(moment.board, width, _MOST_FOR_GAUGES)
        yield from moved(standing.shapes, left + _PAD, top)
        top += standing.height + _PAD
        yield Box(left + _PAD, top - _PAD // 2 - 2, width, 1, colours.RULE)
    else:
        notes = (f"{it.name}: {'; '.join(it.lines)}" for it in rules.places if it.lines)
        about = panel.stacked([panel.paragraph(it, width, 3, colours.SOFT_INK) for it in notes])
        standing = panel.standing(moment.board, width, _PANE[1] - 2 * _PAD - about.height)
        yield from moved(standing.shapes, _PAD, top)
        yield from moved(about.shapes, _PAD, HEIGHT - _FOOT - about.height - _PAD // 2)
    story = panel.story(moment.story if moment.steps else ["The game begins."], width, HEIGHT - top)
    yield from moved(story.shapes, left + _PAD, top)


def _heading(rules: Ruleset, moment: Moment) -> Iterator[Shape]:
    yield Box(0, 0, WIDTH, _HEAD, colours.INK)
    middle, title = _HEAD // 2, fitted(rules.title, 330, 18, True)[0]
    yield Label(_PAD, middle, title, 18, colours.CARD, True)
    yield Label(WIDTH - _SIDE + _PAD, middle, f"Step {moment.steps:,}", 14, colours.RULE)
    yield Label(WIDTH - _PAD, middle, f"Return {amount(moment.total)}", 16, colours.CARD, True, 1)
    if moment.ending:
        yield Box(_PANE[0] - 140, middle - 13, 124, 26, colours.OPEN, 13)
        yield Label(_PANE[0] - 78, middle, moment.ending, 14, colours.INK, True, 0.5)
    elif _has_map(rules):
        x = _PANE[0] - _PAD
        for word, mark in (("open", "open"), ("explored", "explored"), (rules.game.player, "here")):
            x -= round(text_width(word, 12))
            yield Label(x, middle, word, 12, colours.RULE)
            yield Box(x - 21, middle - 6, 16, 13, _LOOKS[mark].edge, 3)
            yield Box(x - 19, middle - 4, 12, 9, _LOOKS[mark].fill, 1)
            x -= 35


class _Ground:
    """The map: whole if it fits, or else the part round the player, with the whole in an inset."""

    def __init__(self, places: Sequence[Place], plan: Plan) -> None:
        for scale in (*_SCALES, _USUAL):
            self.floor = Floor(places, plan, scale)
            self.fits = self.size[0] <= _PANE[0] and self.size[1] <= _PANE[1]
            if self.fits:
                spare = (_PANE[1] - self.size[1]) // (2 * plan.count(DOWN) + 2)
                self.floor = Floor(places, plan, scale._replace(airing=min(spare, _AIRING)))
                break
        self.corridors = Image.new("RGB", self.size, colours.PAPER)
        paint(self.corridors, self.floor.corridors(), -_RIM, -_RIM)

    @property
    def size(self) -> tuple[int, int]:
        return self.floor.width + 2 * _RIM, self.floor.height + 2 * _RIM

    def view(self, moment: Moment) -> Image.Image:
        board, focus = moment.board, self.floor.boxes[moment.focus]
        middle = focus.x + focus.width // 2, focus.y + focus.height // 2
        left, top = (
            (whole - pane) // 2 if whole <= pane else min(max(at - pane // 2, 0), whole - pane)
            for whole, pane, at in zip(self.size, _PANE, middle, strict=True)
        )
        image, done = Image.new("RGB", _PANE, colours.PAPER), set(board.done)
        image.paste(self.corridors, (-left, -top))
        for room, box in enumerate(self.floor.boxes):
            x, y = box.x + _RIM - left, box.y + _RIM - top
            if -box.width < x < _PANE[0] and -box.height < y < _PANE[1]:
                shapes = self.floor.room(room, _LOOKS[board.mark_of(room)], room in done)
                paint(image, shapes, left - _RIM, top - _RIM)
        if not self.fits:
            # In the corner away from the player.
            paint(image, self._inset(board, left, top, middle[0] - left > _PANE[0] * 0.6))
        return image

    def _inset(self, board: Board, left: int, top: int, at_left: bool) -> list[Shape]:
        shrink = max(whole / most for whole, most in zip(self.size, _INSET, strict=True))

        def small(x: int, y: int, width: int, height: int, colour: str) -> Box:
            x, y, width, height = (round(it / shrink) for it in (x, y, width, height))
            return Box(x, y, max(width, 1), max(height, 1), colour)

        whole = small(0, 0, *self.size, colours.CARD)
        seen = map(min, self.size, _PANE)
        shapes: list[Shape] = [
            Box(-5, -5, whole.width + 10, whole.height + 10, colours.CORRIDOR, 5),
            Box(-4, -4, whole.width + 8, whole.height + 8, colours.CARD, 4),
            small(max(left, 0), max(top, 0), next(seen), next(seen), colours.PARTY_TINT),
        ]
        for room, box in enumerate(self.floor.boxes):
            colour = _LOOKS[board.mark_of(room)].edge
            shapes.append(small(box.x + _RIM, box.y + _RIM, box.width, box.height, colour))
        if board.here is not None:
            x, y, width, height, *_ = self.floor.boxes[board.here]
            spot = small(x + _RIM + width // 2, y + _RIM + height // 2, 0, 0, colours.INK)
            shapes.append(disc(spot.x, spot.y, 3, colours.INK))
        return moved(shapes, 12 if at_left else _PANE[0] - whole.width - 12, 12)


@lru_cache(4)
def _ground_of(rules: Ruleset) -> _Ground:
    return _Ground(rules.places, plan_of(rules.places))


@lru_cache(16)
def _known_ground(places: tuple[Place, ...]) -> _Ground:
    return _Ground(places, growing_plan(places))
