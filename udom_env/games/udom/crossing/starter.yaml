# A short journey to make your own. `udom check` it after each edit, then `udom play` or `udom probe`.

game: crossing  # which game this file is for
format: 1  # the version of this layout

# Who travels: one of the shipped builds, with any changes.
hero:
  build: scout  # soldier, warden, reaver, scout, envoy, or one of your own under `builds`
  armor: leather  # goo eats leather; plate stops a direct hit
slate: true  # the hero carries a slate, without which goo cannot be harvested

# The stretches between the two caves, in order and by name.
route:
  moor:
    terrain: heath  # heath, rock, forest, swamp, wetland, tidal flat, river bank, or your own
  cairn:
    terrain: rock
    shelter: stone  # stone, wood or hide; goo eats through what is not in goo.immune
  tar pit:
    terrain: seep
    detour: 1  # watches that the drier way adds; 0 if there is none
  scree: {terrain: rock}

# What the hero carries, and how long work takes. Time is counted in watches.
journey:
  rations: 7  # one is eaten each watch
  hunger: 1  # HP lost in a watch with no ration
  pack: hide  # what holds the rations; goo cannot get into wood or stone
  tins: 3  # the most gel that the hero can carry
  weather: overcast  # at the start
  burn: {wet: 2, tacky: 1, dried: 0}  # watches that goo takes to burn
  harvest: {wet: 2, tacky: 1, dried: 1}  # watches that goo takes to dry on the slate and be tinned

# What goo does. Your kinds are added to the shipped ones.
goo:
  max_size: 3  # it grows no larger
  creep: 2  # watches that splatter takes to get inside plate
  immune: [stone, wood]  # what it cannot eat
  kinds:  # by name
    tarry:
      blow: d3  # a direct hit rolls one of these for each size
      diet: [leather, flesh]  # it eats its size of the first that it can reach: rations, leather, flesh
      growth: 1  # size gained with each meal
      hiding: d4 d6 d6  # rolled against the hero's Stealth when it lurks
      speed: d1 d2 d2  # rolled against the hero's Chase when it is on the ground
      grip: d4 d4 d6  # rolled against the hero's Hardship when it is scraped
      heat: 2  # HP that burning it gives back, for each size
      gel: 2  # tins that it fills, for each size

# Kinds of ground, added to the shipped ones.
terrains:
  seep:
    lurkers: 2/3  # the chance of lurking goo; above 0 the ground is damp, and goo on it never dries
    kinds: {tarry: 1}  # which goo: names and their weights
    sizes: [2, 1]  # the weights of sizes, from 1 up

# Kinds of weather. Here one of the shipped ones is changed.
weather:
  overcast:
    gobs: 1/3  # the chance that a gob falls in a watch
    hits: 1/3  # the chance that a gob hits the hero
    drying: 1  # steps from wet to tacky to dried, in a watch
    next: {overcast: 2, summer sun: 1, goo-fall: 1}  # the next watch's weather: names and weights

# These sections are as in Duel: `udom new duel` explains each of their keys.
catalogue: true  # whether builds, gear, goo, terrains and weather add to the shipped ones
builds: {}  # characters
styles: {}  # fighting styles and their abilities
weapons: {}  # what a build may hold
armors: {}  # what a build may wear
tools: {}  # gear and charms that offer a die to a challenge
foes: {}  # not met on the surface
middie: {}  # how Middie dice are built and read
skills: {}  # when a skill's die joins a pool
attribute_total: {}  # what a build's attributes may sum to
derived: {}  # the attributes behind each pool, and behind HP
criticals: reach  # for fights, of which a journey has none
armor: {}  # when armor stops criticals in a fight
fight: {}  # the numbers of a fight

# The score.
reward:
  arrival: 10  # for reaching the far cave
  tin: 2  # for each tin of gel brought into either cave
  death: -20  # for dying
  watch: -0.1  # for each watch
  illegal: 0  # for an action that is not allowed now

forbid: []  # any of: detour, wait, burn, harvest, scrape, turn back
max_steps: 500  # an environment cuts a game off after this many
