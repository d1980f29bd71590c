# Hard: rare ruin. Every cache on the lake pays, but under three the ice breaks once in 1,600 times.
game: delve
format: 1
party: {morale: 9}
trips: 1
reward: {death: -10000}
maneuver: {min_power: 1}
rooms:
  shore: {entrance: true, doors: [reeds]}
  reeds: {treasure: 1, doors: [jetty]}
  jetty: {treasure: 1, doors: [shallows]}
  shallows: {treasure: 2, doors: [sledge, wreck, buoy, hut, islet, net]}
  sledge: {treasure: 3}
  wreck: {treasure: 4}
  buoy: {treasure: 2}
  hut: {treasure: 3}
  islet: {treasure: 2}
  net: {treasure: 4}
house_rules:
  triggers:
    - {name: thin ice, when: room entered, room: [wreck, hut, net], chance: 1/1600, do: morale = 0}
    - {name: thick ice, when: room entered, room: [sledge, buoy, islet], chance: 1/20000, do: morale = 0}
