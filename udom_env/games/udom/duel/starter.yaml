# A duel to make your own. `udom check` it after each edit, then `udom play` or `udom probe`.

game: duel  # which game this file is for
format: 1  # the version of this layout

# Who fights: a build, and any changes to it. `hero: soldier` alone will do.
hero:
  build: pilgrim  # one below, or soldier, warden, reaver, scout or envoy
  attributes: {charisma: 7}  # attributes to change
  ranks: {chase: 3}  # ranks to add or change
  weapon: quarterstaff  # in place of the build's
  armor: leather  # in place of the build's
  abilities: [sweep]  # in place of the build's
  tools: [lucky bead]  # in place of the build's
wounds: 0  # HP lost before the fight
foe: toll keeper  # one below, or one from the catalogue, such as bandit, ogre or warlord

# Whether the sections below add to the shipped builds, gear and foes. One with a shipped name
# changes only the keys that it gives.
catalogue: true

# Characters, by name.
builds:
  pilgrim:
    attributes:  # eight that sum to about 40; each gives a die, its value rounded down to even
      strength: 6  # for attacks, Defense, Athletics and Toughness
      agility: 6  # for attacks, Defense and Athletics
      endurance: 6  # for HP, Athletics and Toughness
      willpower: 5  # for HP and Toughness
      intelligence: 3  # for Awareness
      intuition: 4  # for First Impression, Defense and Awareness
      cunning: 4  # for attacks, First Impression and Awareness
      charisma: 6  # for First Impression
    ranks: {staff: 4, social: 3}  # in styles, social, stealth, chase and hardship
    points: {staff: 1}  # skill points not yet spent
    abilities: [sweep]  # each needs a rank in its style
    weapon: quarterstaff  # what is in hand
    armor: leather  # what is worn, if anything
    tools: [lucky bead]  # gear and charms

# Fighting styles, by name. Each is a skill.
styles:
  staff:
    abilities:  # what the style can do, by name
      sweep:
        # One of block, bash, riposte, reach, trip, brace, cleave, sunder, menace, entangle,
        # disarm and choke.
        effect: trip
        cost: 2  # in the style's skill points
        rank: 1  # the least rank in the style at which it can be learned
        once: false  # whether it can be used only once in a fight

# Weapons, by name.
weapons:
  quarterstaff:
    style: staff  # the style whose die and abilities go with it
    hit: 1  # added to its attacks
    critical: 3  # each whole one of these in the margin adds a damage die
    damage: d6  # the die that a hit rolls
    guard: 1  # taken from attacks on whoever holds it
    price: 1  # in games with a market

# Armors, by name.
armors:
  hide:
    hp: 3  # lost before the wearer's own; armor also stops criticals
    burden: 1  # taken from Stealth and Chase checks
    organic: true  # whether goo eats it
    plate: false  # whether it stops a direct hit of goo

# Gear and magic, by name.
tools:
  lucky bead:
    challenge: combat  # social, combat (for Defense), stealth, chase or hardship
    offers: 4  # a die or a fixed number, in place of the pool's smallest die

# Foes, by name. A pool has one to three dice or fixed numbers.
foes:
  toll keeper:
    hp: 13  # with none left it is beaten
    attack: d6 d6 d8  # its pool for attacks
    defense: d4 d6 d6  # against attacks
    first_impression: d4 d6 6  # against a parley
    awareness: d4 d4 d6  # against sneaking
    athletics: d4 d4 d6  # against running, and to close in
    toughness: d4 d6 d6  # against a menace, and to break free
    weapon: hatchet  # what it holds, if anything
    natural: {hit: 0, critical: 4, damage: d4, guard: 0}  # what it strikes with when it holds none
    armor: hide  # what it wears, if anything
    tactic: [attack, wait, smash]  # its moves, over and over: attack, smash, defend or wait
    talks: true  # whether it will hear a parley
    resolve: 2  # taken from a parley until it is down to half its HP, or disarmed

# What the player is paid.
reward:
  win: 1  # for beating the foe
  parley: 0.5  # for talking it down
  escape: 0  # for getting away
  death: -1  # for losing the last HP
  wound: 0  # for each HP lost
  skill_point: 0  # for each failed check
  step: 0  # for each legal action
  illegal: 0  # for each illegal action; 0 or less

# How Middie dice are built and read.
middie:
  two_entries: lower  # which of two results counts: lower or higher
  ties: defender  # who has a margin of 0: defender or attacker
  attribute_die: even  # even rounds an attribute down to an even die; exact does not
  high_ranks: d20  # the die from rank 7 on: d20, or special for twice the rank

# How a skill's die joins a pool.
skills:
  use: best  # it replaces the smallest die when it is larger (best), or always
  head_start: 0  # ranks added when finding a known skill's die

criticals: reach  # whether a margin must reach a critical number, or exceed it

# What armor does, besides adding HP.
armor:
  stops_criticals: always  # or while_intact, when some of its HP are left

# The numbers behind defending and heavy blows.
fight:
  defend: 2  # added to the guard of whoever defends
  opening: 2  # added to an attack after a blow is fended off, or on a prone foe
  exposed: 2  # taken from the hero's guard after a cleave, or a brace that misses
  heavy_dice: 1  # damage dice added by a smash, a cleave, a brace or a riposte
  unarmed: {hit: 0, critical: 5, damage: d2, guard: 0}  # a bash, and a foe with no weapon

# What attributes may sum to.
attribute_total:
  least: 36  # a character with less is refused
  most: 44  # a character with more is refused

# The attributes behind each pool, and those that add up to HP.
derived:
  first_impression: [charisma, intuition, cunning]  # for Social
  defense: [agility, strength, intuition]  # for Combat
  awareness: [intuition, cunning, intelligence]  # for Stealth
  athletics: [strength, agility, endurance]  # for Chase
  toughness: [endurance, willpower, strength]  # for Hardship
  attack: [strength, agility, cunning]  # for attacks
  hp: [endurance, willpower]  # added up

forbid: []  # actions to rule out: defend, parley, run
max_steps: 200  # a game that lasts longer is cut short
