# A short journey to make your own. `udom check` it after each edit, then `udom play` or `udom probe`.

game: crossing

hero:
  build: scout
  armor: leather

route:
  moor:
    terrain: heath
  cairn:
    terrain: rock
    shelter: stone
  tar pit:
    terrain: seep
    detour: 1
  scree: {terrain: rock}

journey:
  rations: 7
  hunger: 1
  pack: hide
  tins: 3
  weather: overcast
  burn: {wet: 2, tacky: 1, dried: 0}
  harvest: {wet: 2, tacky: 1, dried: 1}

goo:
  max_size: 3
  creep: 2
  immune: [stone, wood]
  kinds:
    tarry:
      blow: d3
      diet: [leather, flesh]
      growth: 1
      hiding: d4 d6 d6
      speed: d1 d2 d2
      grip: d4 d4 d6
      heat: 2
      gel: 2

terrains:
  seep:
    lurkers: 2/3
    kinds: {tarry: 1}
    sizes: [2, 1]

weather:
  overcast:
    gobs: 1/3
    hits: 1/3
    drying: 1
    next: {overcast: 2, summer sun: 1, goo-fall: 1}

reward:
  arrival: 10
  tin: 2
  death: -20
  watch: -0.1
  illegal: 0
