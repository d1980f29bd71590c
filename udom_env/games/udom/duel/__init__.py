"""Duel: one of UDOM's fights."""

from udom_env.api import Game
from udom_env.games.udom.duel import design, overview, positions, rules, styles, words
from udom_env.games.udom.duel.schema import DuelSpec

GAME = Game(
    name="duel",
    about="One UDOM fight with Middie dice: a hero against a foe whose tactic is known",
    player="hero",
    spec=DuelSpec,
    params=rules.Params,
    state=rules.State,
    counters=rules.Counters,
    setbacks={"deaths": "death", "hp": "a wound"},
    actions=rules.ACTIONS,
    turn=rules.turn,
    start=rules.start,
    chance_step=rules.chance_step,
    features=rules.FEATURES,
    fill_params=rules.fill_params,
    scripts=styles.STYLES,
    scripted_action=rules.scripted_action,
    vary_style=styles.vary,
    describe_position=positions.describe,
    parse_position=positions.parse,
    situation=words.situation,
    narrate=words.tell,
    board=words.board,
    rolls=words.rolls,
    briefing=words.rules,
    details=words.details,
    summary=overview.summary,
    places=overview.places,
    size=overview.estimate_size,
    design=design.design,
)
