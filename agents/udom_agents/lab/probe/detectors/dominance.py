"""One action, item or ability that carries the game."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from udom_agents.evaluation.figures import Figure, number, percent, spoken
from udom_agents.evaluation.returns import score_floor
from udom_agents.evaluation.simulate import Games, simulate
from udom_agents.evaluation.trace import Trace
from udom_agents.lab.edits import removal_of
from udom_agents.lab.names import names_in, names_of
from udom_agents.lab.probe.check import Check
from udom_agents.lab.probe.context import ProbeContext
from udom_agents.lab.probe.detector import Detector
from udom_agents.lab.probe.stories import caption_for, story_of
from udom_agents.players.basic import pick_evenly
from udom_env import RulesError, Ruleset, View, load_rules
from udom_env.compile.records import Array
from udom_env.core.design import Design, Limit
from udom_env.runtime.batch import game_seeds
from udom_env.runtime.view import Ban, allowed_actions

_LIMIT = Limit(
    ">=", 0.4, "Cost of doing without", "one tactic or item carries {} of the return", True
)
_CROWDS_OUT = 2 / 3  # of the choices in which it is on offer
_A_STAPLE = 0.5  # of games, for something that is used seldom in each
_PAYS_BACK, _PURCHASE_LIMIT = 5, 0.25  # times its price, and then this much of the limit will do
_RANDOM_GAMES = 500


def dominance_detectors(design: Design) -> Iterator[Detector]:
    make = partial(Detector, "dominant_tactic", "Dominant tactic", _LIMIT, solves=True)
    for item in design.items:
        yield make(partial(_item, item), subject=item)
    yield make(_actions, on_agents=True)


def _item(name: str, context: ProbeContext, limit: Limit) -> Iterator[Check]:
    if rules := _without(context.rules, name):
        loss = loss_without(context, rules, limit)
        sentence = context.best.naming("carries the game: without it, best play loses")
        sentence = f"{name} {sentence} {spoken(loss, True)} of its return."
        yield Check(loss, limit, sentence, subject=name, worth=loss.value, hints=(name,))


def loss_without(context: ProbeContext, restriction: Ruleset | Ban, limit: Limit) -> Figure:
    """The strong player is trained anew only if, as it is, it loses enough to matter."""

    def loss(context: ProbeContext) -> Figure:
        if isinstance(restriction, Ruleset):
            return context.loss(context.best_under(restriction))
        return context.loss(context.best_without(restriction))

    if not context.exact and (most := loss(context.glancing())).value < limit.default:
        return Figure(most.value, (0, most.bounds[1]))
    return loss(context)


def _actions(context: ProbeContext, limit: Limit) -> Iterator[Check]:
    play, rules, trace = context.play, context.rules, context.play.trace
    scale, prices = context.best.value.value - score_floor(rules), _prices(context)
    suspects = list(_suspects(context, prices))
    for action, restriction, crowding in suspects:
        name, is_taken = rules.action_names[action], trace.actions == action
        own, price = limit, prices[action]
        if price > 0:
            enough = max(_PAYS_BACK * price / scale, _PURCHASE_LIMIT * limit.default)
            own = limit._replace(default=min(limit.default, round(enough, 3)))
        loss = loss_without(context, restriction, own)
        how = f"{play.player} takes it in {percent(crowding)} of the choices that offer it"
        if price > 0:
            how = f"it pays back its price {number(1 + loss.value * scale / price)} times over"
        yield Check(
            loss,
            own,
            f"“{name}” carries the game: {how}, and without it {context.best.player} loses "
            f"{spoken(loss, True)} of its return.",
            subject=name,
            tell=partial(story_of, caption_for(play.player), play.sample, trace, is_taken),
            worth=loss.value,
            hints=(name,),
        )
    if not suspects:
        nothing = Figure(0.0, None if context.exact else (0, 0))
        yield Check(nothing, limit, "No action crowds out the others.")


class _Suspect(NamedTuple):
    action: int
    restriction: Ruleset | Ban  # that rules it out
    crowding: float


def _suspects(context: ProbeContext, prices: Array) -> Iterator[_Suspect]:
    """Actions that most games have, and that crowd out the others, are bought, or come with
    something that the file describes."""
    rules, trace = context.rules, context.play.trace
    names, places = names_of(rules), {it.name for it in rules.places}
    tactics = {it.subject: it for it in context.design.restrictions if it.is_tactic}
    is_way_on = ~_is_retreat(context)
    # A move crowds nothing out where the only other one is to give up.
    is_contested = trace.is_choice & _has_rivals(trace.before.masks, is_way_on)
    offers = trace.before.masks[is_contested].sum(axis=0)
    uses = np.bincount(trace.actions[is_contested], minlength=len(offers))
    is_optional = np.array([bool(names_in(it, names) - places) for it in rules.action_names])
    for action in np.flatnonzero(uses).tolist():
        name, crowding = rules.action_names[action], uses[action] / offers[action]
        thing = max(names_in(name, names), key=len, default=None)
        tactic = max(names_in(name, tactics), key=len, default=None)
        is_common = (trace.by_game(trace.actions == action) > 0).mean() >= _A_STAPLE
        if names_in(name, places) or thing in context.design.items or not is_common:
            continue
        is_it = np.arange(len(offers)) == action
        if thing and tactic != name:
            removed = _without(rules, thing) if context.exact else None
            yield _Suspect(action, removed or partial(_ban, is_it), crowding)
        elif thing or prices[action] > 0 or crowding >= _CROWDS_OUT:
            if tactic and (thing or not _leads_nowhere(trace, _fumbled(trace, is_it))):
                yield _Suspect(action, context.restricted(tactics[tactic]), crowding)
            elif not tactic and not _is_needed(trace, action, _fumbled(trace, is_it | is_optional)):
                yield _Suspect(action, partial(_ban_among_rivals, is_it, is_way_on), crowding)


def _is_retreat(context: ProbeContext) -> Array:
    retreat = context.design.retreat
    return np.isin(context.rules.action_names, retreat.actions if retreat else ())


def _has_rivals(masks: Array, is_way_on: Array) -> Array:
    has_rivals: Array = masks[:, is_way_on].sum(axis=1) > 1
    return has_rivals


def _ban_among_rivals(is_banned: Array, is_way_on: Array, view: View) -> Array:
    return np.outer(_has_rivals(view.masks, is_way_on), is_banned)


def _ban(is_banned: Array, view: View) -> Array:
    return is_banned


def _without(rules: Ruleset, name: str) -> Ruleset | None:
    try:
        return load_rules(rules, edit.overrides) if (edit := removal_of(rules, name)) else None
    except RulesError:
        return None


class _Fumbler:
    """Plays at random, but for the actions that are banned."""

    def __init__(self, is_banned: Array) -> None:
        self._ban, self._generator = partial(_ban, is_banned), np.random.default_rng(0)

    def act(self, view: View) -> Array:
        return pick_evenly(allowed_actions(view, self._ban), self._generator)


def _fumbled(trace: Trace, is_banned: Array) -> Games:
    return simulate(trace.rules, _Fumbler(is_banned), game_seeds(0, _RANDOM_GAMES))


def _leads_nowhere(trace: Trace, without: Games) -> bool:
    pays = trace.rules.reward_weights > 0
    is_earned = np.array([counts.any() for counts in without.counters.values()])
    return bool(without.truncated.all() or (pays.any() and not (is_earned & pays).any()))


def _is_needed(trace: Trace, action: int, without: Games) -> bool:
    """Whether, of the actions that every file has, it is the only way to bring about something
    that the game counts. A counter that only tallies its uses is no such thing."""
    is_tally = (trace.counts == (trace.actions == action)[:, None]).all(axis=0)
    is_its_doing = (trace.counts[trace.actions == action] > 0).any(axis=0) & ~is_tally
    is_gone = np.array([not counts.any() for counts in without.counters.values()])
    return bool((is_its_doing & is_gone).any()) or _leads_nowhere(trace, without)


def _prices(context: ProbeContext) -> Array:
    """By action, what a game spends on it. Money is an amount that grows by what a counter pays."""
    rules, trace = context.rules, context.play.trace
    spent = np.zeros(len(trace))
    for counts, weight in zip(trace.counts.T, rules.reward_weights, strict=True):
        if weight > 0 and (is_paid := (counts > 0) & ~trace.is_last).any():
            follows = (trace.changes[is_paid] == counts[is_paid, None]).mean(axis=0) > 0.9
            for purse in np.flatnonzero(follows & (rules.feature_scales > 1)):
                spent = np.maximum(spent, -weight * trace.changes[:, purse] * ~trace.is_last)
    width = len(rules.action_names)
    uses, paid = (np.bincount(trace.actions, it, width) for it in (None, spent > 0))
    is_bought = (paid >= 0.9 * uses) & ~_is_retreat(context)
    prices: Array = np.bincount(trace.actions, spent, width) / trace.game_count * is_bought
    return prices
