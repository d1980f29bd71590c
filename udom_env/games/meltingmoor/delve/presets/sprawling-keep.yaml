# The Thawing Keep with six more rooms.
game: delve
format: 1
encounters:
  chance: 1/3
  table: {rime wolves: 3, inquisitor: 2, slush hulk: 1}
monsters:
  rime wolves: {power: 1, toughness: 3}
  inquisitor: {power: 3, toughness: 2, force: -1, focus: 1}
  slush hulk: {power: 1, toughness: 6, force: -2, flow: 3}
  frozen knight: {power: 2, toughness: 3, force: -1}
  thawed baron: {power: 2, toughness: 7, force: -1, focus: 2}
rooms:
  gate: {entrance: true, doors: [hall, cellar]}
  hall: {doors: [chapel, stair], treasure: 1}
  chapel: {monster: frozen knight, treasure: 3, feat: true}
  cellar: {doors: [cistern]}
  cistern: {obstacle: {harm: 2, force: -3, flow: 1}, treasure: 2, doors: [crypt]}
  crypt: {treasure: 3, doors: [gallery]}
  stair: {doors: [gallery]}
  gallery: {doors: [vault, throne]}
  vault: {obstacle: {harm: 3, force: -1}, treasure: 4}
  throne: {monster: thawed baron, treasure: 8, feat: true}
  yard: {doors: [gate]}
  stable: {doors: [yard], treasure: 2}
  barracks: {doors: [yard], monster: frozen knight, treasure: 3, feat: true}
  kitchen: {doors: [hall]}
  larder: {doors: [kitchen], obstacle: {harm: 2, force: -1}, treasure: 2}
  well: {doors: [cellar], treasure: 3}
