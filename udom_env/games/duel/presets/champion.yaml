# A kusarigama and chain against a foe who cannot be beaten blow for blow.
game: duel
hero:
  build: scout
  ranks: {kusarigama and chain: 5}
  abilities: [entangle, disarm, choke]
foe: champion
foes:
  champion:
    hp: 12
    attack: d8 d10 d10
    defense: d6 d8 d8
    first_impression: d6 d6 d6
    athletics: d6 d6 d6
    toughness: d6 d8 d8
    weapon: halberd
    armor: mail
    tactic: [attack, smash]
    resolve: 2
