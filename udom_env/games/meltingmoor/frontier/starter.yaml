# A campaign small enough to solve. The preset bitter-isles is one of full size.

game: frontier  # which game this file is for
format: 1  # the version of this layout
seasons: 4  # in each, the party does one thing

party:  # the player's characters, who share one Morale
  size: 2  # PCs; `members` can name them and give each their own approaches, as in Delve
  morale: 6  # full Morale at the start, before clashes
  force: 2  # added to checks by Force
  focus: 1  # added to checks by Focus
  flow: 0  # added to checks by Flow
creation:  # what a new PC can have; leave a list out to offer all that the rules know
  negative: [rash, timid]  # each PC chooses one of these traits
  positive: [bold]  # and is given one of these
  given: dealt  # by the dice, or `chosen` by the player
  mutations: [carapace]  # no two living PCs share one
  pouches: 8  # in the purse at the start
recruit:  # replacing a dead PC, which takes no season
  cost: 2  # in pouches
  morale: 1  # full Morale that a recruit brings

# The dungeons, by name. Rooms have the keys of a Delve file, but for `goal`.
dungeons:
  the barrow:
    encounters: {chance: 0, table: {}}  # its wandering monsters
    rooms:  # no two rooms in the file may share a name
      mouth: {entrance: true, treasure: 4, obstacle: {harm: 2}, doors: [tomb]}
      tomb: {monster: wight, treasure: 10, feat: true}
restock: false  # a dungeon's monsters and treasure are back for each delve

# The monsters, by name, as in a Delve file.
monsters:
  wight: {power: 2, toughness: 3}

enterprise:  # takes a season to establish
  cost: 10  # in pouches
  income: 3  # paid at the end of each season, the first included
  limit: 1  # how many the party can have
castle:  # takes a season to repair
  cost: 20  # in pouches
  army: 8  # Morale that it adds to the army
  muster: 4  # Morale that it gives back to the army each season
  limit: 1  # how many the party can have
war:  # battles are fights, under the keys of fights below
  force: 1  # added to maneuvers by Force in a battle
  focus: 1  # added to maneuvers by Focus in a battle
  flow: 1  # added to maneuvers by Flow in a battle
  feat: 2  # full Morale that the army gains by a victory
  rout_kills: true  # a rout in battle kills a PC
  rout_razes: false  # a rout in battle costs a castle

# Whom the army can fight, by name and in order.
enemies:
  the reavers:
    power: 2  # Milton Dice of Morale that each of its blows costs
    toughness: 2  # attacks needed to beat it
    force: 0  # added to maneuvers by Force against it
    focus: 0  # added to maneuvers by Focus against it
    flow: 0  # added to maneuvers by Flow against it
    pouches: 2  # taken in a victory
    glory: 10  # what the victory is worth at the end

# The factions, by name.
factions:
  the inquisition:
    price: 1  # pouches for a deal, which takes a season
    clock:  # when it is full at the end of a season, it empties and the faction acts
      size: 4  # the ticks that fill it
      season: 1  # ticks for each season
      mutation: 1  # for each use of a mutation
      deal: -3  # for a deal with this faction
      delve: 0  # for each delve
      enterprise: 0  # for each enterprise
      castle: 0  # for each castle
      victory: 0  # for each victory in war
    standing:  # the same deeds can move it
      start: 0  # in the first season
      limit: 0  # how far it can go, either way
    gift: 0  # pouches for each point of standing above 0, when the clock fills
    troops: 0  # full Morale that each such point adds to the army
    raid:  # comes when the clock fills, unless the standing is above 0
      power: 2
      toughness: 2
      anger: 1  # Toughness for each point of standing below 0
      steals: 5  # pouches lost if the party flees or is routed
      burns: 1  # enterprises lost then

# Everything from here on is at its default. `udom new delve` explains the keys that Delve shares.

milton_die: [1, 2, 3, 0, 0, 0]  # what each face of a Milton Die counts
check: {target: 8}  # 2d6, plus the party's approach, plus the opponent's modifier
maneuver: {weaken: 1, backfire: 1, min_power: 0, max_rise: 3}  # a check that changes a foe's Power
retreat: {to: outside, before_strike: false}  # running from a fight or an obstacle
advancement: {feat: 1, death: 2, max_gain: 8}  # how full Morale changes
rout: {drop_gold: false, victim: last}  # when Morale runs out, a PC dies
mutations: {}  # new mutations, or changes to the shipped ones
items: {}  # new magic items, or changes to the shipped ones
traits: {}  # new traits and clashes, or changes to the shipped ones
reward:  # the score: what each thing is worth at the end
  pouch: 1  # each pouch in the purse
  enterprise: 5  # each enterprise
  castle: 15  # each castle
  glory: 1  # each point of glory
  death: 0  # each PC who has died
  illegal: 0  # each action that was not on offer; 0 or less
forbid: []  # plans to rule out: delve, enterprise, castle, war, deal, recruit
max_steps: 2000  # steps before a game is cut short
