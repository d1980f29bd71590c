# What every UDOM game starts from, unless its file says `catalogue: false`.

builds:
  soldier:
    attributes: {strength: 6, agility: 6, endurance: 7, willpower: 5,
                 intelligence: 3, intuition: 5, cunning: 4, charisma: 4}
    ranks: {sword and shield: 3}
    abilities: [block]
    weapon: arming sword
    armor: mail
  warden:
    attributes: {strength: 6, agility: 4, endurance: 6, willpower: 6,
                 intelligence: 4, intuition: 6, cunning: 4, charisma: 4}
    ranks: {pole-arm: 3, hardship: 4}
    abilities: [keep at reach]
    weapon: spear
    armor: leather
  reaver:
    attributes: {strength: 8, agility: 6, endurance: 6, willpower: 6,
                 intelligence: 2, intuition: 4, cunning: 4, charisma: 4}
    ranks: {two-handed sword: 3}
    abilities: [cleave]
    weapon: greatsword
  scout:
    attributes: {strength: 4, agility: 8, endurance: 4, willpower: 4,
                 intelligence: 4, intuition: 6, cunning: 8, charisma: 2}
    ranks: {kusarigama and chain: 3, stealth: 3, chase: 3}
    abilities: [entangle]
    weapon: kusarigama
    armor: leather
  envoy:
    attributes: {strength: 2, agility: 4, endurance: 4, willpower: 6,
                 intelligence: 4, intuition: 6, cunning: 6, charisma: 8}
    ranks: {sword and shield: 3, social: 4}
    weapon: sabre
    armor: leather

styles:
  sword and shield:
    abilities:
      block: {effect: block, once: true}
      shield bash: {effect: bash}
      riposte: {effect: riposte, cost: 3}
  pole-arm:
    abilities:
      keep at reach: {effect: reach}
      trip: {effect: trip}
      brace: {effect: brace, cost: 3}
  two-handed sword:
    abilities:
      cleave: {effect: cleave}
      sunder: {effect: sunder, once: true}
      menace: {effect: menace, cost: 3, once: true}
  kusarigama and chain:
    abilities:
      entangle: {effect: entangle}
      disarm: {effect: disarm}
      choke: {effect: choke, cost: 3}

weapons:
  arming sword: {style: sword and shield, hit: 1, critical: 3, damage: d8, guard: 1, price: 4}
  sabre: {style: sword and shield, hit: 2, critical: 2, damage: d4, guard: 1, price: 4}
  spear: {style: pole-arm, hit: 0, critical: 4, damage: d6, guard: 2, price: 3}
  halberd: {style: pole-arm, hit: 0, critical: 4, damage: d12, guard: 1, price: 6}
  greatsword: {style: two-handed sword, hit: 2, critical: 5, damage: d10, guard: 0, price: 7}
  kusarigama: {style: kusarigama and chain, hit: 1, critical: 2, damage: d6, guard: 0, price: 5}
  hatchet: {hit: 1, critical: 5, damage: d12, guard: -1, price: 2}
  club: {hit: 0, critical: 4, damage: d6, guard: 0, price: 1}

armors:
  clothes: {hp: 0}
  leather: {hp: 2, organic: true, price: 2}
  bark: {hp: 3, burden: 1, price: 3}
  mail: {hp: 5, burden: 1, price: 6}
  plate: {hp: 8, burden: 2, plate: true, price: 12}

tools:
  signet ring: {challenge: social, offers: d10, price: 4}
  felt boots: {challenge: stealth, offers: d10, organic: true, price: 3}
  climbing irons: {challenge: chase, offers: d10, price: 3}
  warming stone: {challenge: hardship, offers: 5, price: 5}
  warding charm: {challenge: combat, offers: 4, price: 8}

foes:
  cave rat:
    hp: 4
    attack: d4 d6 d6
    defense: d6 d6 d8
    athletics: d6 d6 d8
    toughness: d2 d4 d4
    natural: {hit: 2, critical: 3, damage: d3}
    talks: false
  bandit:
    hp: 9
    attack: d6 d6 d8
    defense: d4 d4 d6
    weapon: hatchet
    armor: leather
    tactic: [attack, attack, defend]
    resolve: 1
  gate guard:
    hp: 10
    attack: d6 d6 d8
    defense: d4 d6 d6
    awareness: d6 d6 d8
    athletics: d4 d4 d4
    weapon: spear
    armor: mail
    tactic: [attack, attack, defend]
    resolve: 2
  duellist:
    hp: 8
    attack: d6 d8 d8
    defense: d6 d6 d8
    first_impression: d6 d6 d8
    athletics: d6 d6 d8
    weapon: sabre
    resolve: 2
  burrow hound:
    hp: 9
    attack: d6 d8 d8
    defense: d4 d6 d6
    awareness: d6 d8 d8
    athletics: d6 d8 d10
    toughness: d6 d8 d8
    natural: {hit: 2, critical: 3, damage: d4}
    talks: false
  shellback:
    hp: 8
    attack: d4 d6 d6
    defense: d2 d4 d4
    awareness: d2 d4 d4
    athletics: d2 d2 d4
    toughness: d10 d12 d12
    natural: {hit: 2, critical: 5, damage: d8}
    armor: plate
    tactic: [defend, attack, attack]
    talks: false
  ogre:
    hp: 20
    attack: d8 d8 d10
    defense: d2 d4 d6
    awareness: d2 d4 d4
    athletics: d4 d6 d8
    toughness: d10 d12 d12
    natural: {hit: 2, critical: 5, damage: d6}
    tactic: [attack, wait, smash]
    resolve: 3
  warlord:
    hp: 14
    attack: d8 d8 d8
    defense: d6 d6 d6
    first_impression: d6 d6 d8
    awareness: d6 d6 d6
    athletics: d4 d6 d6
    toughness: d8 d8 d10
    weapon: arming sword
    armor: mail
    tactic: [attack, defend, smash]
    resolve: 3
