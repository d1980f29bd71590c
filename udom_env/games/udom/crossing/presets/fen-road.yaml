# Six stretches by river and swamp, with a leather coat, a slate and little food to spare.
game: crossing
format: 1
hero: {build: scout}
journey: {rations: 10, tins: 3}
reward: {arrival: 10, tin: 2, death: -20, watch: -0.1}
route:
  high heath: {terrain: heath}
  otter ford: {terrain: river bank}
  herder's hut: {terrain: rock, shelter: wood}
  black fen: {terrain: swamp}
  old camp: {terrain: heath, shelter: hide}
  last ridge: {terrain: rock}
