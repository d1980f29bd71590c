# A small campaign to make your own. `udom check` it after each edit, then `udom play` it.

game: caves  # which game this file is for
format: 1  # the version of this layout

heroes: [soldier, envoy, scout]  # the builds to choose from: shipped ones, or your own
days: 6  # after these the game ends, and what is not at home is lost

# The cave systems, by name.
caves:
  burrow: {}
  quarry:
    rooms:  # by name; no two rooms in the world may share one
      toll gate:
        entrance: true  # it can be entered from the cave's mouth
        doors: [flooded stair]  # they work both ways; one into another cave is a tunnel
        foe: bandit  # who must be fought, unless another way through succeeds
        ways: [talk, sneak]  # talk, sneak, run or endure, each against the foe's own dice
        treasure: 3  # taken on getting through, once in the game
      flooded stair:
        against:  # ways through that have dice of their own
          endure: d4 d6 d6  # against the hero's Hardship
          run: d6 d6 d8  # against the hero's Chase
        harm: d3  # HP that a failed check costs; armor does not help
        treasure: 6

# The ways over the surface, by name. Each is a Crossing, in either direction.
routes:
  cart track:
    between: [burrow, quarry]  # the two caves
    stretches:  # in order from the first cave, by name
      moor: {terrain: heath, shelter: stone}
      ford: {terrain: river bank}

# Where the hero starts, rests, shops and keeps treasure.
home:
  cave: burrow  # left out, the first that is listed
  sells: [mail, felt boots]  # weapons, armors and tools, each at its price
  purse: 0  # what the hero has to spend at the start; treasure brought home adds to it
  gel_price: 2  # the treasure that a tin of gel sells for

# How many watches things take. Fights, lessons and shopping take none.
time:
  day: 4  # in a day
  room: 1  # to enter a room
  retry: 1  # lost by a failed check in a room with no foe
  tunnel: 1  # to walk to another cave through explored rooms
  rest: 4  # to get back all HP and mend armor, at home

# Each failed check gives a point in its skill, and rank n costs n points.
learning:
  safe_checks: true  # whether a check with no foe and no harm gives one too
  max_rank: 50  # the most that can be stored
  max_points: 100  # the most unspent points that can be stored for a skill

# What happens on going out to the surface, and on resting.
exit:
  reset_rooms: true  # foes and hazards come back; treasure never does

first_strike: true  # a hero who picks a fight, rather than failing into one, has an opening
slate: true  # the hero carries a slate, without which goo cannot be harvested

# The score.
reward:
  treasure: 1  # for each that is brought home, or got for gel
  spent: 0  # for each that is spent on gear
  death: 0  # for dying, which also ends the game
  illegal: 0  # for an action that is not allowed now

# Any of: talk, sneak, run past, endure, fight, defend, parley, run, detour, wait, burn, harvest,
# scrape, turn back, train, learn, buy, and practice (checks that are only good for failing).
forbid: []
max_steps: 1000  # an environment cuts a game off after this many

# These sections are as in Crossing: `udom new crossing` explains each of their keys.
journey: {rations: 5}  # what the hero sets out with each time, and how long work takes
goo: {}  # what goo does, and its kinds
terrains: {}  # kinds of ground
weather: {}  # kinds of weather

# These are as in Duel: `udom new duel` explains each of their keys.
catalogue: true  # whether builds, gear, foes and the surface add to the shipped ones
builds: {}  # characters
styles: {}  # fighting styles and their abilities
weapons: {}  # with their prices
armors: {}  # with their prices
tools: {}  # gear and charms that offer a die to a challenge
foes: {}  # who may hold a room
middie: {}  # how Middie dice are built and read
skills: {}  # when a skill's die joins a pool
attribute_total: {}  # what a build's attributes may sum to
derived: {}  # the attributes behind each pool, and behind HP
criticals: reach  # whether a margin must reach a critical number, or exceed it
armor: {}  # when armor stops criticals
fight: {}  # the numbers of a fight
