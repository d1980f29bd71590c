# A two-handed sword against full plate, with a faint heart inside it.
game: duel
hero:
  build: reaver
  ranks: {two-handed sword: 4, social: 4}
  abilities: [cleave, sunder, menace]
  armor: leather
foe: craven knight
foes:
  craven knight:
    hp: 20
    attack: d8 d8 d10
    defense: d6 d8 d8
    first_impression: d4 d4 d4
    athletics: d6 d6 d6
    toughness: d4 d4 d6
    weapon: halberd
    armor: plate
    tactic: [defend, attack, smash]
    resolve: 1
