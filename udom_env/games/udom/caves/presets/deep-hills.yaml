# The Hollow Hills, mended: gel is no living, the far caves are worth the way, and every rank counts.
game: caves
format: 1
heroes: [soldier, envoy, scout, warden]
days: 18
skills: {head_start: 2}
middie: {high_ranks: special}
builds:
  soldier: {points: {sword and shield: 3}}
  envoy: {points: {social: 4, sword and shield: 2}, tools: signet ring}
  scout: {ranks: {stealth: 4}, abilities: [], points: {stealth: 3, kusarigama and chain: 4}}
  warden: {abilities: [], points: {pole-arm: 4}}
journey: {rations: 5, tins: 1}
home:
  cave: hearth
  sells: [halberd, plate, signet ring, felt boots, climbing irons, warming stone, warding charm]
  gel_price: 1
caves:
  hearth:
    rooms:
      old well:
        entrance: true
        doors: [sump]
        against: {run: d4 d6 d6, endure: d4 d4 d6}
        harm: d2
        treasure: 1
  salt mine:
    rooms:
      winch house: {entrance: true, doors: [gallery], foe: cave rat, treasure: 3}
      gallery:
        doors: [sump]
        against: {talk: d4 d6 d8, run: d4 d4 d6, endure: d4 d6 d6}
        harm: d2
        treasure: 4
      sump: {foe: shellback, ways: [sneak, run], treasure: 5}
  robbers' roost:
    rooms:
      lookout:
        entrance: true
        doors: [mess hall, kennel]
        foe: bandit
        ways: [talk, sneak]
        harm: d2
        treasure: 3
      mess hall: {foe: duellist, ways: talk, treasure: 7}
      kennel: {foe: burrow hound, ways: [sneak, run], harm: d3, treasure: 6}
  drowned abbey:
    rooms:
      cold nave:
        entrance: true
        doors: [hermit's cell, crypt]
        against: {sneak: d4 d6 d6, endure: d4 d4 d6}
        harm: d2
        treasure: 4
      hermit's cell: {against: {talk: d6 d6 d8, sneak: d6 d8 d8}, treasure: 7}
      crypt: {foe: shellback, against: {sneak: d4 d4 d6, endure: d4 d6 d6}, treasure: 8}
  ogre's delve:
    rooms:
      rope bridge:
        entrance: true
        doors: [larder]
        against: {talk: d4 d6 d6, run: d4 d4 d6, sneak: d4 d6 d8}
        harm: d3
        treasure: 4
      larder: {doors: [bone pit], foe: ogre, ways: [talk, sneak], harm: d3, treasure: 15}
      bone pit: {foe: cave rat, against: {endure: d6 d6 d8}, harm: d2, treasure: 9}
  iron hold:
    rooms:
      gatehouse: {entrance: true, doors: [forge], foe: gate guard, ways: [talk, run], treasure: 6}
      forge:
        doors: [throne room]
        against: {sneak: d6 d6 d6, endure: d4 d6 d6}
        harm: d3
        treasure: 9
      throne room: {foe: warlord, ways: [talk, sneak], treasure: 21}
routes:
  miners' track:
    between: [hearth, salt mine]
    stretches: {spoil heaps: {terrain: rock}, brine flats: {terrain: tidal flat}}
  drovers' road:
    between: [hearth, robbers' roost]
    stretches: {high heath: {terrain: heath, shelter: wood}, pine wood: {terrain: forest}}
  river path:
    between: [hearth, drowned abbey]
    stretches: {otter ford: {terrain: river bank}, reed beds: {terrain: wetland, shelter: hide}}
  scree:
    between: [salt mine, ogre's delve]
    stretches: {scree: {terrain: rock}}
  ridge way:
    between: [robbers' roost, iron hold]
    stretches: {cairn: {terrain: rock, shelter: stone}}
  fen road:
    between: [drowned abbey, iron hold]
    stretches: {black fen: {terrain: swamp}, old camp: {terrain: heath}}
