game: delve
format: 1
party:
  size: 4
  morale: 7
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
trips: 2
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
  chance: 1/3
  table:
    rime wolves: 2
    smuggler: 1
monsters:
  rime wolves:
    force: 0
    focus: 0
    flow: 0
    power: 1
    toughness: 2
    pouches: 0
  smuggler:
    force: 0
    focus: 0
    flow: 3
    power: 2
    toughness: 1
    pouches: 0
  slush hulk:
    force: -1
    focus: 2
    flow: 0
    power: 1
    toughness: 5
    pouches: 0
rooms:
  ramp:
    entrance: true
    doors:
    - store
    - drain
    monster:
    treasure: 0
    feat: false
    obstacle:
  store:
    entrance: false
    doors: []
    monster:
    treasure: 2
    feat: true
    obstacle:
      force: -1
      focus: 0
      flow: 0
      harm: 2
  drain:
    entrance: false
    doors:
    - pit
    monster:
    treasure: 0
    feat: false
    obstacle:
  pit:
    entrance: false
    doors: []
    monster: slush hulk
    treasure: 6
    feat: false
    obstacle:
