"""How large an army can be. The rules compile this, and the gauges on show are read by it."""

from udom_env.games.frontier.limits import MAX_FACTIONS
from udom_env.games.frontier.state import Rules, State


def army_at_full(rules: Rules, state: State) -> int:
    """Castles hold the army, and victories and friends swell it."""
    morale = state.castles * rules.garrison + state.victories * rules.war_feat
    for number in range(MAX_FACTIONS):
        faction = rules.factions[number]
        morale += max(state.favour[number] - faction.neutral, 0) * faction.troops
    return morale if state.castles else 0
