# The Bitter Isles, mended: a castle is within reach, and wars are worth waging.
game: frontier
format: 1
seasons: 12
party:
  morale: 12
  members:
    Brawler: {force: 2, focus: 0, flow: 0}
    Scholar: {force: 0, focus: 2, flow: 0}
    Dancer: {force: 0, focus: 0, flow: 2}
creation:
  mutations: [boneless, mole claws, carapace, scorpion tail, gorgon eye, second heart, furnace gut]
mutations:
  boneless: {cost: 0}
  mole claws: {tunnel: 2, wound: 1}
  carapace: {blunt: 2, weaken: 1}
  second heart: {restore: 4}
  gorgon eye: {weaken: 2}
  furnace gut: {wound: 4, cost: 3}
rout: {victim: random}
maneuver: {min_power: 1}
enterprise: {limit: 2}
castle: {cost: 14, army: 16}
reward: {enterprise: 4, castle: 10}
monsters:
  rime wolves: {power: 1, toughness: 3}
  witch finder: {power: 3, toughness: 2, force: -1, focus: 1}
  slush hulk: {power: 1, toughness: 6, force: -2, flow: 2}
  frozen knight: {power: 2, toughness: 5, force: -1}
  grey abbess: {power: 4, toughness: 5, force: -2, flow: -1}
  thawed baron: {power: 3, toughness: 9, flow: -1, focus: 1}
dungeons:
  the icehouse:
    encounters: {chance: 1/3, table: {rime wolves: 1}}
    rooms:
      ramp: {entrance: true, treasure: 1, doors: [store, drain]}
      store: {obstacle: {harm: 2, force: -1}, treasure: 3}
      drain: {treasure: 2, doors: [pit]}
      pit: {monster: slush hulk, treasure: 6, feat: true}
  the abbey:
    encounters: {chance: 1/2, table: {rime wolves: 2, witch finder: 1}}
    rooms:
      porch: {entrance: true, doors: [nave, belfry]}
      belfry: {obstacle: {harm: 3, force: -3, focus: -3, flow: -2}, treasure: 6}
      nave: {monster: witch finder, treasure: 4, doors: [crypt]}
      crypt: {monster: frozen knight, treasure: 10, feat: true}
  the palace:
    encounters: {chance: 1/2, table: {witch finder: 2, frozen knight: 1}}
    rooms:
      gate: {entrance: true, monster: frozen knight, doors: [gallery]}
      gallery: {treasure: 4, doors: [vault, chapel, throne]}
      chapel: {monster: grey abbess, treasure: 12}
      vault: {obstacle: {harm: 4, force: -4, focus: -3, flow: -4}, treasure: 10}
      throne: {monster: thawed baron, treasure: 18, feat: true}
enemies:
  the reavers: {power: 2, toughness: 4, flow: 1, pouches: 6, glory: 12}
  the margrave: {power: 4, toughness: 6, focus: 1, pouches: 10, glory: 22}
  the Heartland: {power: 6, toughness: 11, force: -4, focus: -4, flow: -4, glory: 60}
factions:
  the inquisition:
    price: 1
    clock: {size: 9, season: 1, mutation: 1, deal: -9}
    standing: {start: -1, deal: 1, victory: -1}
    raid: {power: 2, toughness: 4, force: -1, focus: -1, flow: -1, steals: 6}
  the smugglers:
    price: 1
    clock: {size: 3, season: 1}
    standing: {deal: 1, castle: -1}
    gift: 2
  the rebels:
    price: 1
    standing: {deal: 1}
    troops: 7
