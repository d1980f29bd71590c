"""A fight for a player who only reads, in any game that holds one."""

from collections.abc import Iterator, Mapping

from udom_env.api import joined, listed, members_of, percent
from udom_env.dice.middie import pool_text
from udom_env.games.udom.duel.fight.records import AT_BAY, ENTANGLED, FREE, PRONE, Fight
from udom_env.games.udom.duel.fight.tables import Pairing
from udom_env.games.udom.hero.briefing import armor_words, arms_words, weapon_words
from udom_env.games.udom.hero.gear import Ability, Effect
from udom_env.games.udom.hero.schema import UdomSpec

_EFFECTS: dict[Effect, str] = {
    "block": "stops a coming blow without a roll, and leaves an opening",
    "bash": "an attack for one {unarmed}; a hit costs the foe its move",
    "riposte": "if the coming blow misses, the hero makes a heavy attack",
    "reach": "puts the foe at bay, without a roll; in place of each blow it must then try to close "
    "in (its athletics against the hero's attack)",
    "trip": "an attack for no damage; a hit costs the foe its move and leaves it prone for a "
    "round, which counts as an opening",
    "brace": "a heavy attack as a smash comes; a hit stops the smash, and a miss leaves the hero "
    "with -{exposed} guard",
    "cleave": "a heavy attack that leaves the hero with -{exposed} guard for the round",
    "sunder": "an attack; a hit destroys the foe's armor and does one die",
    "menace": "as a parley with any foe, but the hero's attack against its toughness",
    "entangle": "an attack for no damage; after a hit the foe spends its moves on trying to break "
    "free (its toughness against the hero's attack)",
    "disarm": "an attack for no damage; a critical margin takes the foe's weapon for good",
    "choke": "one damage die past the armor of an entangled foe, without a roll",
}


def fight_rules(spec: UdomSpec, abilities: Mapping[str, Ability]) -> Iterator[str]:
    fight = spec.fight
    criticals = "in the margin" if spec.criticals == "reach" else "that the margin exceeds"
    intact = " while it lasts" if spec.armor.stops_criticals == "while_intact" else ", even at 0"
    yield joined(
        "In each round of a fight the hero acts, and then the foe makes the next move of its",
        "tactic, which repeats. At 0 HP the foe is beaten, or the hero dead. An attack is a",
        "check of attack plus hit against defense plus guard. A hit rolls the damage, and one more",
        f"die for each whole critical number {criticals}. Armor takes damage before HP, and",
        f"stops criticals{intact}.",
        f"A heavy attack, such as a foe's smash, rolls {fight.heavy_dice} more.",
    )
    yield (
        f'- "defend" adds {fight.defend} to guard for the round, for a foe too. A blow that then '
        f"misses the hero leaves an opening: +{fight.opening} to an attack in the next action."
    )
    yield (
        '- "parley" is a social check that talks the foe down. Its resolve comes off the margin '
        "until it is at half HP or disarmed."
    )
    yield '- "run" is a chase check to get away. A prone or entangled foe cannot chase or defend.'
    for name, ability in abilities.items():
        effect = _EFFECTS[ability.effect].format(
            unarmed=fight.unarmed.damage, exposed=fight.exposed
        )
        once = " (once a fight)" if ability.once else ""
        yield f'- "{name}"{once}: {effect}.'


def foe_words(spec: UdomSpec, name: str, abilities: Mapping[str, Ability]) -> str:
    """With what matters to a hero who may have these abilities."""
    foe, effects = spec.foes[name], {ability.effect for ability in abilities.values()}
    bare = arms_words(spec.arms_of(foe, disarmed=True))
    pools = ["attack", "defense", "athletics"]
    if effects & {"menace", "entangle"}:
        pools.append("toughness")
    return joined(
        f"HP {foe.hp}",
        foe.armor and f"armor {spec.armor_of(foe).hp}",
        weapon_words(spec, foe.weapon) if foe.weapon else bare,
        foe.weapon and "disarm" in effects and f"if disarmed, {bare}",
        *(f"{key} {pool_text(getattr(foe, key))}" for key in pools),
        f"against a parley {pool_text(foe.first_impression)}" if foe.talks else "does not talk",
        foe.resolve and f"resolve {foe.resolve}",
        f"tactic: {', '.join(foe.tactic)}",
        by="; ",
    )


def hero_words(pairing: Pairing) -> str:
    spec, hero = pairing.spec, pairing.hero
    return joined(
        f"HP {spec.hp_of(hero)}",
        weapon_words(spec, hero.weapon),
        armor_words(spec, hero.armor, on_the_surface=False),
        f"attack {pool_text(spec.attack_pool(hero))}",
        f"defense {pool_text(spec.pool(hero, 'combat'))}",
        *(f"{it} {pool_text(spec.pool(hero, it))}" for it in ("social", "chase")),
        by="; ",
    )


def fight_details(pairing: Pairing, fight: Fight) -> Iterator[str]:
    tactic, beat = pairing.foe.tactic, int(fight.beat) + 1
    if len(tactic) > 1:
        yield from listed("Its moves after this one", tactic[beat:] + tactic[:beat])
    yield from listed(
        "Chances now", (f"{it} {percent(p)}" for it, p in odds(pairing, fight).items())
    )
    yield from listed("Used up", members_of(fight.spent, pairing.abilities))


def odds(pairing: Pairing, fight: Fight) -> dict[str, float]:
    """Of the checks that this round may bring, with the bonuses that the rules add."""
    spec, foe, weapon = pairing.spec, pairing.foe, pairing.weapon
    arms, move = spec.arms_of(foe, bool(fight.disarmed)), foe.tactic[fight.beat]
    afoot = fight.hold in (FREE, AT_BAY)
    resolve = 0 if 2 * fight.foe_hp <= foe.hp or fight.disarmed else foe.resolve
    hit = weapon.hit + spec.fight.opening * bool(fight.opening or fight.hold == PRONE)
    guard = arms.guard + spec.fight.defend * (afoot and move == "defend")
    known = {it.effect for name, it in pairing.abilities.items() if name in pairing.hero.abilities}

    def chance(check: str, bonus: int = 0) -> float:
        return float(spec.middie.chance(*pairing.checks[check], bonus))

    found = {"an attack hits": chance("attack", hit - guard)}
    if foe.talks:
        found["parley"] = chance("parley", -resolve)
    if "menace" in known:
        found["menace"] = chance("menace", -resolve)
    found["run"] = chance("run", spec.bonus(pairing.hero, "chase")) if afoot else 1.0
    if fight.hold == ENTANGLED:
        found["the foe breaks free"] = chance("foe_breaks_free")
    elif move in ("attack", "smash") and fight.hold == AT_BAY:
        found["the foe closes in"] = chance("foe_closes_in")
    elif move in ("attack", "smash"):
        found["its blow hits"] = chance("foe_attack", arms.hit - weapon.guard)
        found["or if defended"] = chance("foe_attack", arms.hit - weapon.guard - spec.fight.defend)
    return found
