# Hard: a long plan. The early trips cost gold and win only seals, which open the tomb.
game: delve
format: 1
party: {morale: 8}
trips: 4
advancement: {feat: 2}
reward: {trip: -1}
maneuver: {min_power: 1, max_rise: 1}
monsters:
  warden: {power: 1, toughness: 4}
  hound: {power: 2, toughness: 2}
  sleeper: {power: 2, toughness: 5, force: -2, focus: 1}
rooms:
  court:
    entrance: true
    doors: [market, north tower, east tower, south tower, {to: tomb, key: [north seal, east seal, south seal]}]
  market: {monster: hound, treasure: 7, goal: true}
  north tower: {monster: hound, doors: [north cell]}
  north cell: {monster: warden, gives: north seal, feat: true}
  east tower: {monster: hound, doors: [east cell]}
  east cell: {monster: warden, gives: east seal, feat: true}
  south tower: {monster: hound, doors: [south cell]}
  south cell: {monster: warden, gives: south seal, feat: true}
  tomb: {monster: sleeper, treasure: 30, goal: true}
