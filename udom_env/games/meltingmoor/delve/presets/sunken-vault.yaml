# Eight rooms with every kind of door, a trap, a sleeping guard and a goal.
game: delve
format: 1
party: {morale: 10}
trips: 2
reward: {goal: 5}
encounters:
  chance: 1/3
  table: {rime wolves: 2, smuggler: 1}
monsters:
  rime wolves: {power: 1, toughness: 3}
  smuggler: {power: 2, toughness: 2, flow: 3, avoidable: true}
  eels: {power: 2, toughness: 1}
  dozing ogre: {power: 2, toughness: 4, force: -2, focus: 1, avoidable: true}
  drowned abbot: {power: 2, toughness: 4, force: -1, focus: 2}
rooms:
  landing:
    entrance: true
    encounters: {chance: 0}
    doors:
      - hall
      - {to: armory, obstacle: {harm: 2, force: -1}}
  hall:
    treasure: 1
    doors:
      - den
      - {to: ossuary, secret: {force: -2}}
      - {to: nave, key: brass key}
  den: {monster: dozing ogre, treasure: 4, feat: true, doors: [cistern]}
  cistern:
    gives: [brass key]
    encounters: {chance: 1/2, table: {eels: 1}}
    doors: [ossuary]
  ossuary: {trap: {harm: 2, force: -2, flow: 1}, treasure: 3}
  armory: {treasure: 2, feat: true}
  nave:
    doors:
      - vault
      - {to: landing, one_way: true}
  vault: {monster: drowned abbot, treasure: 4, goal: true}
