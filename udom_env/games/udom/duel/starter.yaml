# A duel to make your own. `udom check` it after each edit, then `udom play` or `udom probe`.

game: duel

hero:
  build: pilgrim
  attributes: {charisma: 7}
  ranks: {chase: 3}
  weapon: quarterstaff
  armor: leather
  abilities: [sweep]
  tools: [lucky bead]

foe: toll keeper

builds:
  pilgrim:
    attributes:
      strength: 6
      agility: 6
      endurance: 6
      willpower: 5
      intelligence: 3
      intuition: 4
      cunning: 4
      charisma: 6
    ranks: {staff: 4, social: 3}
    points: {staff: 1}
    abilities: [sweep]
    weapon: quarterstaff
    armor: leather
    tools: [lucky bead]

styles:
  staff:
    abilities:
      sweep:
        effect: trip
        cost: 2
        rank: 1
        once: false

weapons:
  quarterstaff:
    style: staff
    hit: 1
    critical: 3
    damage: d6
    guard: 1
    price: 1

armors:
  hide:
    hp: 3
    burden: 1
    organic: true
    plate: false

tools:
  lucky bead:
    challenge: combat
    offers: 4

foes:
  toll keeper:
    hp: 13
    attack: d6 d6 d8
    defense: d4 d6 d6
    first_impression: d4 d6 6
    awareness: d4 d4 d6
    athletics: d4 d4 d6
    toughness: d4 d6 d6
    weapon: hatchet
    natural: {hit: 0, critical: 4, damage: d4, guard: 0}
    armor: hide
    tactic: [attack, wait, smash]
    talks: true
    resolve: 2
