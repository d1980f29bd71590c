# A small dungeon to make your own. `udom check` it after each edit, then `udom play` or `udom probe`.

game: delve  # which game this file is for
format: 1  # the version of this layout

# The dungeon's rooms, by name.
rooms:
  porch:
    entrance: true  # the party can come in here from outside
    doors: [hall, well]  # the rooms next to this one; a door needs listing on one side only
  hall:
    treasure: 1  # pouches, taken on getting through the room
    doors:
      - to: den  # the room beyond this door
        key: iron key  # the key that opens it, or a list of keys that are all needed
        one_way: false  # it opens only from this room's side
      - to: crypt
        secret:  # takes a check to find; write true, or give modifiers
          force: -2  # added to a search by Force
          focus: 1  # added to a search by Focus
          flow: 0  # added to a search by Flow
        obstacle: {harm: 1}  # takes a check to get through, as in a room
  well:
    obstacle:  # takes a check to pass, after any fight
      harm: 2  # Milton Dice of Morale lost on each miss
      force: -2  # added to checks by Force against it
      focus: 0  # added to checks by Focus against it
      flow: 1  # added to checks by Flow against it
    treasure: 2
    gives: iron key  # a key, or a list of keys, taken with the treasure
    feat: true  # clearing the room raises the party's Morale
    items: []  # magic items, taken with the treasure, as in [ember wand]
    effects:  # what exploring the room does, as in {restore: 3, drain: 1, refresh: true}
  crypt:
    trap: {harm: 2}  # springs once, on entry: one check, and harm on a miss
    encounters:  # wandering monsters for this room, in place of the dungeon's
      chance: 1/2  # of meeting one here
      table: {rats: 1}  # the monsters met here, and their weights
    treasure: 3
  den:
    monster: ice troll  # the name of the monster that lives here
    treasure: 6
    goal: true  # clearing the room ends the game and pays reward.goal

# The monsters, by name.
monsters:
  ice troll:
    power: 2  # Milton Dice of Morale that each of its blows costs
    toughness: 5  # attacks needed to kill it
    force: -1  # added to maneuvers by Force against it
    focus: 2  # added to maneuvers by Focus against it
    flow: 0  # added to maneuvers by Flow against it
    pouches: 0  # won each time that it is killed
    avoidable: false  # the party may try to sneak past it
    effects:  # what comes with its blows, as in {regenerate: 1/3, drain: 1}
  rats: {power: 1, toughness: 2}

# Wandering monsters, met on entering a room that has none of its own.
encounters:
  chance: 1/3  # of meeting one; 2 in 6, 25% and 0.25 are read too
  table: {rats: 1}  # which monster it is: names and their weights

# Everything from here on is at its default. Delete what you do not mean to change.

party:  # the player's characters, who share one Morale
  size: 4  # PCs; one dies in each rout
  morale: 12  # full Morale at the start
  force: 2  # added to checks by Force
  focus: 1  # added to checks by Focus
  flow: 0  # added to checks by Flow
  members: {}  # the PCs by name, as in {Brack: {force: 3, negative: rash, positive: bold}}
  mutations: []  # one for each PC in order, each usable once a trip, as in [bat wings, carapace]
  items: []  # magic items that the party starts with, as in [ember wand]
trips: 3  # how often the party may go in: a number, or unlimited
milton_die: [1, 2, 3, 0, 0, 0]  # what each face of a Milton Die counts
check:  # 2d6, plus the party's approach, plus the opponent's modifier
  target: 8  # the total that passes
maneuver:  # a check made in place of an attack, to change a monster's Power
  weaken: 1  # Power lost on a pass
  backfire: 1  # Power gained on a miss
  min_power: 0  # the lowest that Power can fall
  max_rise: 3  # how far Power can climb above its listed value
retreat:  # running from a fight or an obstacle
  to: outside  # outside ends the trip; corridor only leaves the room
  before_strike: false  # the party may get away ahead of each blow
exit:  # what happens to the dungeon between trips
  reset_rooms: true  # every room is unexplored again
  restock: false  # every monster, obstacle and treasure is back
advancement:  # how full Morale changes
  feat: 1  # Morale gained by a feat
  death: 2  # full Morale lost in a rout
  max_gain: 8  # how far full Morale can climb above party.morale
rout:  # when Morale runs out, a PC dies and the trip ends
  drop_gold: false  # this trip's pouches are lost too
  victim: last  # who dies: the last living PC in the party's order, or a random one
reward:  # the score, which agents try to raise
  pouch: 1  # for each pouch
  death: -5  # for each rout
  trip: 0  # for each trip after the first
  kill: 0  # for each monster killed
  room: 0  # for each room got through
  goal: 0  # for clearing a goal
  step: 0  # for each legal action
  illegal: 0  # for each action that was not on offer; 0 or less
forbid: []  # tactics to rule out: maneuver, flee (from a room), leave (between rooms)
fog: false  # what is in a room stays unseen until the party first enters it
max_steps: 500  # steps before a game is cut short
mutations: {}  # your own, or changes to the shipped ones, as in {tusks: {wound: 1, bypass: true}}
items: {}  # the same for magic items, as in {rope: {bypass: true, charges: 2}}
traits:  # the same for traits, as in {negative: {sly: {force: -1}}, clashes: [[sly, bold]]}
