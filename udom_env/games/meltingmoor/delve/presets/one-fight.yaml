# One room, one monster, one trip: only the fight matters.
game: delve
format: 1
party: {morale: 10}
trips: 1
monsters:
  thawed baron: {power: 2, toughness: 7, force: -1, focus: 2}
rooms:
  throne: {entrance: true, monster: thawed baron, treasure: 8}
