"""Frontier's scripted styles. All delve alike, and differ in what they do with the pouches."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from udom_env.api import Array, Script
from udom_env.games.meltingmoor.delve import styles as delve
from udom_env.games.meltingmoor.delve.kit import Trick
from udom_env.games.meltingmoor.delve.route import danger_in
from udom_env.games.meltingmoor.frontier.parts import Host
from udom_env.games.meltingmoor.frontier.rules import ACTIONS
from udom_env.games.meltingmoor.frontier.schema import FrontierSpec
from udom_env.games.meltingmoor.frontier.scripts import HUNDRED, NEVER, Card

_MOST_PACE = 10**6
_EARLY = 0.7  # of the seasons, still to come
_NEARLY_FULL = 0.6  # of a clock
# Roughly, the Morale that each point of an effect saves.
_WORTH = {"wound": 2.5, "weaken": 2.25, "blunt": 1.5, "restore": 1.0, "cost": -2.0}
_WORTH_OF_ANY = {"tunnel": 3.0, "slip": 1.5, "bypass": 1.5, "reveal": 1.0}
_SEASONS_TO_REPAY_A_RECRUIT = 2
_DICE_FOR_A_TRICK = 3  # low, as a delve is short and mutations come back


def raider(spec: FrontierSpec, nerve: int) -> Array:
    cards = np.zeros(1, Card.dtype)
    card, nerve = cards.view(np.recarray)[0], min(nerve, spec.world.morale_cap + 1)
    _make_party(spec, card)
    _plan_delves(spec, cards, nerve)
    cards["war"] = delve.threshold(spec.field, nerve)
    card.to_recruit, card.to_deal, card.least_haul = _SEASONS_TO_REPAY_A_RECRUIT, 2, 1
    card.appease_at = card.to_court = NEVER
    card.court_to[: len(spec.factions)] = [
        it.standing.limit if it.gift else -NEVER for it in spec.factions.values()
    ]
    # What the other styles go by. A search over styles may then try a little of each.
    losses = [_losses(spec, enemy) for enemy in spec.enemies.values()]
    card.to_attack[: len(losses)] = [math.ceil(loss) + nerve for loss in losses]
    card.to_gamble[: len(losses)] = [math.ceil(loss / 2) for loss in losses]
    card.to_establish, card.to_repair = _seasons_to_repay(spec), 3
    return cards


def investor(spec: FrontierSpec, nerve: int) -> Array:
    cards = raider(spec, nerve)
    cards["enterprises"] = spec.enterprise.limit
    for number, faction in enumerate(spec.factions.values()):
        pace = faction.gift * faction.clock.season / faction.clock.size
        if pace > 0:
            seasons = (faction.price + _a_lost_season(spec)) / pace
            cards["to_court"][0, number] = min(math.ceil(seasons) + 1, NEVER)
        if faction.raid and faction.raid.burns:
            cards["appease_at"][0, number] = math.ceil(_NEARLY_FULL * faction.clock.size)
    return cards


def warlord(spec: FrontierSpec, nerve: int) -> Array:
    cards = raider(spec, nerve)
    cards["castles"], cards["least_haul"] = spec.castle.limit, 3
    cards["enterprises"] = spec.enterprise.limit
    cards["to_establish"] = np.maximum(cards["to_establish"], math.ceil(_EARLY * spec.seasons))
    for number, faction in enumerate(spec.factions.values()):
        cards["court_to"][0, number] = faction.standing.limit if faction.troops else -NEVER
    return cards


def _nerves(spec: FrontierSpec) -> list[int]:
    return sorted({max(round(spec.party.morale * part / 12), 1) for part in range(1, 7)})


def _script(summary: str, build: Callable[[FrontierSpec, int], Array]) -> Script:
    summary += ", and retreats below {} Morale"
    return Script(summary, build, _nerves, lambda spec: max(round(spec.party.morale / 3), 1))


STYLES = {
    "raider": _script("delves and hoards", raider),
    "investor": _script("buys each enterprise and friend that has time to pay", investor),
    "warlord": _script("invests early, then repairs castles and fights whom it can beat", warlord),
}


def _make_party(spec: FrontierSpec, card: Any) -> None:
    """A trait is liked for the party's best scores, and for its chance of peace with later PCs."""
    kit, pcs, positives = spec.world.kit, spec.world.pcs, spec.offered("positive")

    def liking(number: int, trait: str) -> float:
        pc = pcs[number]._replace(negative=trait)
        later = [kit.friction([pc, pc._replace(negative=it)]) for it in positives]
        scores = kit.best_scores([*pcs[:number], pc, *pcs[number + 1 :]])
        return sum(scores) - (len(pcs) - 1 - number) * sum(later) / len(later)

    traits = spec.offered("negative") + (positives if spec.creation.given == "chosen" else [])
    for number, tastes in enumerate(card.tastes["liking"][: len(pcs)]):
        worth = [*(liking(number, it) for it in traits), *map(_worth, kit.mutations.values())]
        tastes[: len(worth)] = [round(HUNDRED * it) for it in worth]


def _worth(trick: Trick) -> float:
    worth = sum(_WORTH.get(effect, 0) * amount for effect, amount in trick)
    return float(worth + sum(it for effect, it in _WORTH_OF_ANY.items() if getattr(trick, effect)))


def _plan_delves(spec: FrontierSpec, cards: Array, nerve: int) -> None:
    whole, rooms = delve.threshold(spec.world, nerve), list(spec.world.rooms.values())
    targets = whole["targets"][0, : whole["target_count"][0]].tolist()
    for number, span in enumerate(spec.spans):
        style, own = cards["dungeons"][:, number], [room for room in targets if room in span]
        style[:] = whole
        style["target_count"], style["targets"][0, : len(own)] = len(own), own
        style["dice_for_a_trick"] = _DICE_FOR_A_TRICK
        loss = _mean_die(spec) * sum(danger_in(spec.world, rooms[room]) for room in span)
        treasure = sum(spec.world.usual_pouches_in(rooms[room]) for room in span)
        cards["pace"][0, number] = min(HUNDRED * treasure / max(loss, 1), _MOST_PACE)
        cards["to_delve"][0, number] = nerve


def _mean_die(spec: FrontierSpec) -> float:
    return sum(spec.milton_die) / len(spec.milton_die)


def _losses(spec: FrontierSpec, host: Host) -> float:
    """Of an army that only attacks."""
    return _mean_die(spec) * host.power * host.toughness


def _a_lost_season(spec: FrontierSpec) -> float:
    """In pouches: half its share of the treasure, since it is the poorest delve that is lost."""
    return sum(map(spec.world.usual_pouches_in, spec.world.rooms.values())) / spec.seasons / 2


def _seasons_to_repay(spec: FrontierSpec) -> int:
    enterprise, pouch = spec.enterprise, spec.reward.pouch
    debt = (enterprise.cost + _a_lost_season(spec)) * pouch - spec.reward.enterprise
    seasons = range(1, spec.seasons + 1)
    return next((it for it in seasons if it * enterprise.income * pouch > debt), NEVER)


def vary(spec: FrontierSpec, style: Array, generator: np.random.Generator) -> Array:
    """A copy of a style with one small change, for a search over styles."""
    varied = style.copy()
    kind = generator.choice(["plans", "party", "dungeon", "war"], p=[0.55, 0.15, 0.22, 0.08])
    if kind == "dungeon":
        one = varied["dungeons"][:, generator.integers(len(spec.dungeons))]
        one[:] = delve.vary(spec.world, one, generator)
    elif kind == "war":
        varied["war"] = delve.vary(spec.field, varied["war"], generator)
    elif kind == "party":
        _vary_party(spec, varied[0], generator)
    else:
        _vary_plans(spec, varied, generator)
    return varied


def _vary_party(spec: FrontierSpec, card: Any, generator: np.random.Generator) -> None:
    """One PC, or all of them, comes to like one trait or mutation more or less."""
    traits = ACTIONS.numbers(spec, "take {}").start - ACTIONS.numbers(spec, "be {}").start
    choice = generator.integers(traits + len(spec.offered("mutations")))
    whose = generator.integers(spec.party.size) if choice < traits else slice(None)
    card["tastes"]["liking"][whose, choice] += generator.choice([-4, -2, -1, 1, 2, 4]) * HUNDRED


def _vary_plans(spec: FrontierSpec, cards: Array, generator: np.random.Generator) -> None:
    factions, enemies = spec.factions.values(), len(spec.enemies)
    ranges = {  # the highest value worth trying, for each place
        **{f"to_{it}": [spec.seasons] for it in ("recruit", "establish", "repair", "deal")},
        "enterprises": [spec.enterprise.limit],
        "castles": [spec.castle.limit],
        "least_haul": [spec.enterprise.cost],
        "to_delve": [spec.world.morale_cap] * len(spec.dungeons),
        "pace": np.minimum(2 * cards["pace"][0, : len(spec.dungeons)] + 10, _MOST_PACE).tolist(),
        "to_attack": [spec.most_army] * enemies,
        "to_gamble": [spec.most_army] * enemies,
        "appease_at": [faction.clock.size for faction in factions],
        "to_court": [spec.seasons] * len(factions),
        "court_to": [faction.standing.limit for faction in factions],
    }
    key = generator.choice([key for key in ranges if ranges[key]])
    place = generator.integers(len(ranges[key]))
    cards[key].reshape(-1)[place] = generator.integers(ranges[key][place] + 1)
