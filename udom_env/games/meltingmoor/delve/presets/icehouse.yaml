# A four-room dungeon that solves in a blink.
game: delve
format: 1
party: {morale: 7}
trips: 2
encounters:
  chance: 1/3
  table: {rime wolves: 2, smuggler: 1}
monsters:
  rime wolves: {power: 1, toughness: 2}
  smuggler: {power: 2, toughness: 1, flow: 3}
  slush hulk: {power: 1, toughness: 5, force: -1, focus: 2}
rooms:
  ramp: {entrance: true, doors: [store, drain]}
  store: {treasure: 2, obstacle: {harm: 2, force: -1}, feat: true}
  drain: {doors: [pit]}
  pit: {monster: slush hulk, treasure: 6}
