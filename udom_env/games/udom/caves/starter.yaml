# A small campaign to make your own. `udom check` it after each edit, then `udom play` it.

game: caves
heroes: [soldier, envoy, scout]
days: 6

caves:
  burrow: {}
  quarry:
    rooms:
      toll gate:
        entrance: true
        doors: [flooded stair]
        foe: bandit
        ways: [talk, sneak]
        treasure: 3
      flooded stair:
        against:
          endure: d4 d6 d6
          run: d6 d6 d8
        harm: d3
        treasure: 6

routes:
  cart track:
    between: [burrow, quarry]
    stretches:
      moor: {terrain: heath, shelter: stone}
      ford: {terrain: river bank}

home:
  cave: burrow
  sells: [mail, felt boots]
  purse: 0
  gel_price: 2

journey: {rations: 5}
