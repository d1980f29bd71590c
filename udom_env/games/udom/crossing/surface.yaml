# The surface that every journey starts from, unless its file says `catalogue: false`.

goo:
  kinds:
    amber:  # the common skyfall
      blow: d3
      diet: [rations, leather, flesh]
    crimson:  # skyfall that goes straight for the skin
      blow: d2
      diet: [flesh]
      grip: d1 d2 d4
      heat: 2
    bog black:
      diet: [flesh, leather]
      hiding: d6 d8 d8
      grip: d2 d4 d6
    reed green:
      diet: [rations, flesh]
      growth: 2
      hiding: d4 d6 d6
      heat: 2
    brine grey:
      diet: [leather, flesh]
      hiding: d4 d4 d6
      speed: 1
      grip: d4 d4 d6
      heat: 3
    silt brown:
      diet: [rations, leather, flesh]
      hiding: d4 d4 d4
      speed: d2 d2 d4
      gel: 2

weather:
  overcast:
    gobs: 1/3
    hits: 1/4
    kinds: {amber: 1}
    sizes: [1]
    drying: 1
    next: {overcast: 3, summer sun: 2, goo-fall: 1}
  summer sun:
    drying: 2
    next: {summer sun: 3, overcast: 2}
  goo-fall:
    gobs: 9/10
    hits: 2/3
    kinds: {amber: 1, crimson: 1}
    sizes: [1, 2, 1]
    next: {goo-fall: 2, overcast: 2, summer sun: 1}

terrains:
  heath: {}
  rock: {}
  forest: {}
  swamp: {lurkers: 3/4, kinds: {bog black: 1}, sizes: [0, 1, 2]}
  wetland: {lurkers: 1/2, kinds: {reed green: 1}, sizes: [1, 1]}
  tidal flat: {lurkers: 2/3, kinds: {brine grey: 1}, sizes: [0, 1]}
  river bank: {lurkers: 1/2, kinds: {silt brown: 1}, sizes: [1, 1]}
