game: delve
format: 1
party:
  size: 4
  morale: 10
  force: 2
  focus: 1
  flow: 0
milton_die:
- 1
- 2
- 3
- 0
- 0
- 0
check:
  target: 8
trips: 1
exit:
  reset_rooms: true
  restock: false
retreat:
  to: outside
  before_strike: false
maneuver:
  weaken: 1
  backfire: 1
  min_power: 0
  max_rise: 3
advancement:
  feat: 1
  death: 2
  max_gain: 8
rout:
  drop_gold: false
reward:
  pouch: 1.0
  death: -5.0
  trip: 0.0
  kill: 0.0
  room: 0.0
  step: 0.0
  illegal: 0.0
forbid: []
max_steps: 500
encounters:
  chance: 0
  table: {}
monsters:
  thawed baron:
    force: -1
    focus: 2
    flow: 0
    power: 2
    toughness: 7
    pouches: 0
rooms:
  throne:
    entrance: true
    doors: []
    monster: thawed baron
    treasure: 8
    feat: false
    obstacle:
