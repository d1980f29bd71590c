"""House rules in words: as a briefing gives them, and as they take effect."""

from collections.abc import Iterator

from udom_env.api import Move, counted, joined
from udom_env.games.meltingmoor.delve.house.schema import HouseRules, Rule, Trigger
from udom_env.games.meltingmoor.delve.state import RECALLED, ROUTED, State

_MEANINGS = {
    "encounter": '"encounter" starts a fight with a wandering monster, in no room.',
    "foe flees": '"foe flees" wins the fight, with no kill and none of its pouches.',
    "end trip": '"end trip" sends the party home, unhurt.',
    "blunt": "blunt is how many dice the next blow lacks.",
}


def rule_text(rule: Rule) -> str:
    """Such as "if torches > 0, with chance 1/3: morale += 1"."""
    when = joined(
        rule.monster and f"against {' or '.join(rule.monster)}",
        rule.room and f"in {' or '.join(rule.room)}",
        rule.condition and f"if {rule.condition}",
        rule.chance is not None and f"with chance {rule.chance}",
        by=", ",
    )
    steps = (it if isinstance(it, str) else f"({rule_text(it)})" for it in rule.do)
    return " ".join(joined(when, "; ".join(steps), by=": ").split())  # a file may break lines


def trigger_text(trigger: Trigger) -> str:
    return f"{trigger.moment}, {rule_text(trigger)}"


def house_briefing(rules: HouseRules) -> Iterator[str]:
    if not rules:
        return
    yield joined(
        "House rules.", *(text for name, text in _MEANINGS.items() if name in rules.effects)
    )
    for name, counter in rules.counters.items():
        start = "each trip" if counter.each_trip else "the game"
        span = f"runs from 0 to {counter.max}"
        yield f"- The counter {name} {span}, and starts {start} at {counter.start}."
    for name, action in rules.actions.items():
        when = "between rooms" if action.moment == "choosing" else "in a fight, as the round's move"
        yield f'- "{name}", {when}, {rule_text(action)}.'
    yield from (f"- At {trigger_text(trigger)}." for trigger in rules.triggers)


def counter_values(rules: HouseRules, state: State) -> dict[str, int]:
    return {name: int(state.scene.counters[n]) for n, name in enumerate(rules.counters)}


def tell_house_rules(rules: HouseRules, move: Move[State], foe: str) -> Iterator[str]:
    """What one move of the rules changed. `foe` is the name of any that was being fought."""
    was, now = move.before.scene, move.after.scene
    before, after = (counter_values(rules, it) for it in (move.before, move.after))
    changes = [(name, before[name], after[name]) for name in rules.counters]
    if now.stage != RECALLED:
        changes.append(("Morale", was.morale, now.morale))
    is_same_fight = was.toughness and now.toughness and now.lineup == was.lineup
    if is_same_fight:
        changes += [("Power", was.power, now.power), ("Toughness", was.toughness, now.toughness)]
    for name, old, new in changes:
        if new != old:
            yield f"House rule: {name} {'rises' if new > old else 'falls'} to {new}."
    if is_same_fight and now.blunted != was.blunted:
        yield f"House rule: the next blow's Milton Dice come to {max(now.power - now.blunted, 0)}."
    if move.events.windfalls and not move.events.kills:
        yield f"House rule: the party gains {counted(move.events.pouches, 'pouch')}."
    if now.stage == RECALLED:
        yield "House rule: the trip ends."
    elif was.toughness and not (is_same_fight or move.events.kills or now.stage == ROUTED):
        yield f"House rule: the party is rid of {foe}, which flees."
