# Delve in generated dungeons under fog. Each game is dealt one level; `udom generate` writes one out.
# Every key is at its default. Delete what you do not mean to change.

game: delve-random  # which game this file is for
format: 1  # the version of this layout

start_level: 0  # the number of the first level that games are dealt
num_levels: 1000  # how many levels they are dealt from
held_out: 1000  # how many other levels `udom evaluate` tests on

dungeon:  # how a level is made
  rooms: 10  # from 2 to 20
  branching: 1/2  # the chance that a room is dug from any earlier one, not from the latest
  loops: 1/4  # the chance of a door between two other rooms that touch
  danger: 1  # how fast danger and treasure grow with depth, from 0 to 4
  hoard: 8  # pouches that a tyrant keeps in the deepest room; 0 for no lair
wandering: 1/6  # the chance of a random encounter in a room with no monster of its own

# The rest are Delve's rules, for every level. `udom new delve FILE` explains them.
party: {size: 4, morale: 12, force: 2, focus: 1, flow: 0}  # the characters, who share one Morale
trips: 3  # how often the party may go in: a number, or unlimited
milton_die: [1, 2, 3, 0, 0, 0]  # what each face of a Milton Die counts
check: {target: 8}  # 2d6, plus the party's approach, plus the opponent's modifier
maneuver: {weaken: 1, backfire: 1, min_power: 0, max_rise: 3}  # a check to change a monster's Power
retreat: {to: outside, before_strike: false}  # running from a fight or an obstacle
exit: {reset_rooms: true, restock: false}  # what happens to the dungeon between trips
advancement: {feat: 1, death: 2, max_gain: 8}  # how full Morale changes
rout: {drop_gold: false}  # when Morale runs out, a PC dies and the trip ends
reward: {pouch: 1, death: -5}  # the score, which agents try to raise
forbid: []  # tactics to rule out: maneuver, flee (from a room), leave (between rooms)
max_steps: 500  # steps before a game is cut short
