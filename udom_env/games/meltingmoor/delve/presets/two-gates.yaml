# Two ways in, a guarded obstacle, and few rules left at their defaults.
game: delve
format: 1
party: {size: 2, morale: 6, force: 0, focus: 2, flow: 1}
check: {target: 7}
trips: 3
maneuver: {weaken: 2, backfire: 2, min_power: 1, max_rise: 1}
advancement: {feat: 2, death: 3, max_gain: 3}
reward: {pouch: 2, death: -7, trip: -0.5}
encounters: {chance: 0.25, table: {beggar: 1}}
monsters:
  beggar: {power: 1, toughness: 2, pouches: 1}
  warden: {power: 3, toughness: 3, flow: 3}
rooms:
  north: {entrance: true, treasure: 1, feat: true, doors: [shrine]}
  south: {entrance: true, obstacle: {harm: 1, focus: -2}, feat: true, doors: [shrine]}
  shrine: {monster: warden, obstacle: {harm: 2}, treasure: 5}
