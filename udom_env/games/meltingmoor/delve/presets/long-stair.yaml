# Hard: deep exploration. Each landing has a way out with some gold, and the hoard is at the bottom.
game: delve
format: 1
party: {morale: 12}
trips: 1
maneuver: {min_power: 1}
monsters:
  bats: {power: 1, toughness: 1}
  gargoyle: {power: 1, toughness: 2}
rooms:
  first landing: {entrance: true, doors: [postern, second landing]}
  second landing: {monster: bats, doors: [window, third landing]}
  third landing: {obstacle: {harm: 1, force: -3, flow: 3}, doors: [drain, fourth landing]}
  fourth landing: {monster: gargoyle, doors: [chimney, fifth landing]}
  fifth landing: {obstacle: {harm: 1, force: -3, focus: 2}, doors: [culvert, sixth landing]}
  sixth landing: {monster: bats, doors: [well, seventh landing]}
  seventh landing: {monster: gargoyle, doors: [crack, foot of the stair]}
  foot of the stair: {monster: gargoyle, treasure: 24, goal: true}
  postern: {treasure: 7, goal: true}
  window: {treasure: 6, goal: true}
  drain: {treasure: 5, goal: true}
  chimney: {treasure: 4, goal: true}
  culvert: {treasure: 3, goal: true}
  well: {treasure: 2, goal: true}
  crack: {treasure: 1, goal: true}
