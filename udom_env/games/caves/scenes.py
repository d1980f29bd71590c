"""A campaign's fight or journey in the terms of the game that it comes from."""

from typing import Any

from udom_env.engine.mechanics import NO_ACTION
from udom_env.engine.narration import Move
from udom_env.games.caves.actions import Actions
from udom_env.games.caves.schema import CavesSpec
from udom_env.games.caves.state import FIRST_STEP
from udom_env.games.caves.world import Room
from udom_env.games.crossing.words import Trail
from udom_env.games.duel.fight.pairing import Pairing


def room_of(spec: CavesSpec, state: Any) -> tuple[str, Room]:
    return list(spec.atlas.rooms.items())[int(state.room)]


def pairing_of(spec: CavesSpec, state: Any) -> Pairing:
    return Pairing(spec, spec.stock.read(state.hero), str(room_of(spec, state)[1].foe))


def fight_action(spec: CavesSpec, pairing: Pairing, action: int) -> int:
    """The fight's own number for one of the campaign's actions."""
    if action == NO_ACTION:
        return NO_ACTION
    verb, ability = Actions(spec).parts[action]
    return pairing.actions.index(ability or verb)


def trail_of(spec: CavesSpec, state: Any) -> Trail:
    atlas, near, far = spec.atlas, int(state.cave), int(state.bound)
    hero = spec.stock.read(state.hero)
    return Trail(spec, hero, atlas.caves[near], atlas.trails[near, far], atlas.caves[far])


def within_journey(move: Move) -> Move:
    action = NO_ACTION if move.action == NO_ACTION else move.action - FIRST_STEP
    return move._replace(before=move.before.journey, action=action, after=move.after.journey)


def vitals(state: Any) -> tuple[int, int, int]:
    """The hero's HP, armor and gel, whichever record holds them now."""
    hp, armor = (
        int(state.hero[key] + state.fight[key] + state.journey[key]) for key in ("hp", "armor")
    )
    return hp, armor, int(state.hero.gel + state.journey.gel)
