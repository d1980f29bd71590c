# Three mutants with tempers, a shrine, a magic item, and foes that heal and drain.
game: delve
format: 1
party:
  morale: 7
  force: 0
  focus: 0
  flow: 0
  members:
    Brack: {force: 1, negative: rash, positive: bold}
    Isolt: {focus: 1, negative: stubborn, positive: patient}
    Wick: {flow: 1, negative: vain, positive: nimble}
  mutations: [scorpion tail, mole claws, boneless]
trips: 2
maneuver: {max_rise: 1}
encounters:
  chance: 1/3
  table: {rime wolves: 1}
monsters:
  rime wolves: {power: 1, toughness: 2}
  moss troll: {power: 1, toughness: 6, force: -2, focus: 1, effects: {regenerate: 1/3}}
  pale nun: {power: 3, toughness: 7, focus: -2, flow: -2, effects: {drain: 1}}
rooms:
  porch:
    entrance: true
    encounters: {chance: 0}
    doors: [nave, belfry]
  belfry: {obstacle: {harm: 1, force: -3, focus: -3}, treasure: 2, items: [lulling bell]}
  nave:
    monster: moss troll
    treasure: 3
    doors:
      - font
      - {to: reliquary, secret: {force: -3, flow: -3}}
  font: {effects: {restore: 3}, doors: [crypt]}
  reliquary: {treasure: 3}
  crypt: {monster: pale nun, treasure: 6}
