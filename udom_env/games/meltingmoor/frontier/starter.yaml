# A campaign small enough to solve. The preset bitter-isles is one of full size.

game: frontier
seasons: 4

party:
  size: 2
  morale: 6
  force: 2
  focus: 1
  flow: 0

creation:
  negative: [rash, timid]
  positive: [bold]
  given: dealt
  mutations: [carapace]
  pouches: 8

dungeons:
  the barrow:
    encounters: {chance: 0, table: {}}
    rooms:
      mouth: {entrance: true, treasure: 4, obstacle: {harm: 2}, doors: [tomb]}
      tomb: {monster: wight, treasure: 10, feat: true}

monsters:
  wight: {power: 2, toughness: 3}

enterprise:
  cost: 10
  income: 3
  limit: 1

castle:
  cost: 20
  army: 8
  muster: 4
  limit: 1

enemies:
  the reavers:
    power: 2
    toughness: 2
    force: 0
    focus: 0
    flow: 0
    pouches: 2
    glory: 10

factions:
  the inquisition:
    price: 1
    clock:
      size: 4
      season: 1
      mutation: 1
      deal: -3
      delve: 0
      enterprise: 0
      castle: 0
      victory: 0
    standing:
      start: 0
      limit: 0
    gift: 0
    troops: 0
    raid:
      power: 2
      toughness: 2
      anger: 1
      steals: 5
      burns: 1

traits: {}
